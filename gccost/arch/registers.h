// SPDX-License-Identifier: GPL-2.0-or-later
// The guest's registers, by what they are for. Each architecture's file gives the same names.
#ifndef GCCOST_ARCH_REGISTERS_H
#define GCCOST_ARCH_REGISTERS_H

#define OFFSET_OF(name) offsetof(Registers, guest_##name)

#if defined(VGA_amd64)
#include "arch/amd64/registers.h"
#elif defined(VGA_arm64)
#include "arch/arm64/registers.h"
#else
#error "gccost does not know this architecture"
#endif

ALWAYS_INLINE UWord guest_register_at(const Registers* registers, Int offset)
{
   return *(const UWord*)((Addr)registers + offset);
}

ALWAYS_INLINE Addr guest_stack_pointer(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_STACK_POINTER);
}

ALWAYS_INLINE Addr guest_frame_pointer(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_FRAME_POINTER);
}

ALWAYS_INLINE Addr guest_instruction_pointer(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_INSTRUCTION_POINTER);
}

static inline Addr guest_thread_pointer(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_THREAD_POINTER);
}

// The integer arguments of a C function, counted from 0.
ALWAYS_INLINE UWord guest_argument(const Registers* registers, UInt index)
{
   return guest_register_at(registers, offset_of_argument(index));
}

ALWAYS_INLINE UWord guest_result(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_RESULT);
}

// A function that returns a struct of two words has the second in a register too.
ALWAYS_INLINE UWord guest_second_result(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_SECOND_RESULT);
}

// The registers in which a C function can keep something across a call.
ALWAYS_INLINE UWord guest_callee_saved(const Registers* registers, UInt index)
{
   return guest_register_at(registers, offset_of_callee_saved(index));
}

enum { N_SYSTEM_CALL_ARGUMENTS = 6 };

static inline UWord guest_system_call_argument(const Registers* registers, UInt index)
{
   return guest_register_at(registers, offset_of_system_call_argument(index));
}

// These two are ranges within `registers`, to be scanned like memory.
static inline Range guest_general_registers(const Registers* registers)
{
   return (Range){(Addr)registers + OFFSET_GENERAL_REGISTERS,
                  (Addr)registers + OFFSET_GENERAL_REGISTERS_END};
}

static inline Range guest_vector_registers(const Registers* registers)
{
   return (Range){(Addr)registers + OFFSET_VECTOR_REGISTERS,
                  (Addr)registers + OFFSET_VECTOR_REGISTERS_END};
}

// Whether a stack pointer is aligned as the calling convention has it at a function's entry.
static inline Bool guest_stack_is_as_at_entry(Addr sp)
{
   return sp % 16 == PUSHED_BY_CALL;
}

#endif
