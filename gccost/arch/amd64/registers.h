// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of amd64, and its System V calling convention.
#ifndef GCCOST_ARCH_AMD64_REGISTERS_H
#define GCCOST_ARCH_AMD64_REGISTERS_H

#include "base/support.h"

#include "libvex_guest_amd64.h"

// Up to date only between blocks, which is where calls, jumps and returns are seen.
typedef VexGuestAMD64State Registers;

// Offsets in Registers, for generated code. The general registers lie together.
enum {
   OFFSET_GENERAL_REGISTERS = offsetof(Registers, guest_RAX),
   OFFSET_GENERAL_REGISTERS_END = offsetof(Registers, guest_CC_OP),
   OFFSET_STACK_POINTER = offsetof(Registers, guest_RSP),
   OFFSET_THREAD_POINTER = offsetof(Registers, guest_FS_CONST),
   // The code whose translations a jump of kind Ijk_InvalICache discards.
   OFFSET_DISCARD_START = offsetof(Registers, guest_CMSTART),
   OFFSET_DISCARD_LENGTH = offsetof(Registers, guest_CMLEN),
};

enum {
   N_ARGUMENT_REGISTERS = 6,
   N_CALLEE_SAVED_REGISTERS = 6,
   RED_ZONE = 128, // the bytes below the stack pointer that a C function may use
};

ALWAYS_INLINE Addr guest_stack_pointer(const Registers* registers)
{
   return registers->guest_RSP;
}

ALWAYS_INLINE Addr guest_instruction_pointer(const Registers* registers)
{
   return registers->guest_RIP;
}

static inline Addr guest_thread_pointer(const Registers* registers)
{
   return registers->guest_FS_CONST;
}

// The integer arguments of a C function, counted from 0.
static inline UWord guest_argument(const Registers* registers, UInt index)
{
   const UWord arguments[N_ARGUMENT_REGISTERS] = {registers->guest_RDI, registers->guest_RSI,
                                                  registers->guest_RDX, registers->guest_RCX,
                                                  registers->guest_R8,  registers->guest_R9};
   return arguments[index];
}

static inline UWord guest_result(const Registers* registers)
{
   return registers->guest_RAX;
}

// The registers in which a C function can keep something across a call.
static inline UWord guest_callee_saved(const Registers* registers, UInt index)
{
   const UWord saved[N_CALLEE_SAVED_REGISTERS] = {registers->guest_RBX, registers->guest_RBP,
                                                  registers->guest_R12, registers->guest_R13,
                                                  registers->guest_R14, registers->guest_R15};
   return saved[index];
}

// These two are ranges within `registers`, to be scanned like memory.
static inline Range guest_general_registers(const Registers* registers)
{
   return (Range){(Addr)registers + OFFSET_GENERAL_REGISTERS,
                  (Addr)registers + OFFSET_GENERAL_REGISTERS_END};
}

static inline Range guest_vector_registers(const Registers* registers)
{
   return (Range){(Addr)&registers->guest_YMM0, (Addr)&registers->guest_YMM16};
}

// Thread-local variables lie just below the thread pointer, so the executable's first is at minus
// the size of them all.
static inline Addr thread_local_offset(Addr symbol_value, SizeT segment_size)
{
   return symbol_value - segment_size;
}

// The memory that holds `size` bytes of thread-local variables, and then glibc's `struct pthread`.
// Empty if the thread has no pointer yet.
static inline Range thread_local_memory(Addr thread_pointer, SizeT size)
{
   enum { PTHREAD_SIZE = 2304, SPARE_FOR_DLOPEN = 2048 };
   size += SPARE_FOR_DLOPEN;
   return thread_pointer > size ? (Range){thread_pointer - size, thread_pointer + PTHREAD_SIZE}
                                : (Range){0};
}

// Whether a stack pointer is aligned as the calling convention has it at a function's entry.
static inline Bool guest_stack_is_as_at_entry(Addr sp)
{
   return sp % 16 == sizeof(Addr);
}

#endif
