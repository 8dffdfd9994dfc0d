// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of amd64, and its System V calling convention.
#ifndef GCCOST_ARCH_AMD64_REGISTERS_H
#define GCCOST_ARCH_AMD64_REGISTERS_H

#include "base/support.h"

#include "libvex_guest_amd64.h"

// Up to date only between blocks, which is where calls, jumps and returns are seen.
typedef VexGuestAMD64State Registers;

// Offsets in Registers. The general registers lie together, and so do the vector ones.
enum {
   OFFSET_GENERAL_REGISTERS = OFFSET_OF(RAX),
   OFFSET_GENERAL_REGISTERS_END = OFFSET_OF(CC_OP),
   OFFSET_VECTOR_REGISTERS = OFFSET_OF(YMM0),
   OFFSET_VECTOR_REGISTERS_END = OFFSET_OF(YMM16),
   OFFSET_STACK_POINTER = OFFSET_OF(RSP),
   OFFSET_FRAME_POINTER = OFFSET_OF(RBP),
   OFFSET_INSTRUCTION_POINTER = OFFSET_OF(RIP),
   OFFSET_THREAD_POINTER = OFFSET_OF(FS_CONST),
   OFFSET_RESULT = OFFSET_OF(RAX),
   OFFSET_SECOND_RESULT = OFFSET_OF(RDX),
};

enum {
   N_ARGUMENT_REGISTERS = 6,
   N_CALLEE_SAVED_REGISTERS = 6,
   N_SCRATCH_REGISTERS = 9,
   RED_ZONE = 128,     // the bytes below the stack pointer that a C function may use
   PUSHED_BY_CALL = 8, // the return address
};

ALWAYS_INLINE Int offset_of_argument(UInt index)
{
   static const UChar offsets[N_ARGUMENT_REGISTERS] = {
      OFFSET_OF(RDI), OFFSET_OF(RSI), OFFSET_OF(RDX), OFFSET_OF(RCX), OFFSET_OF(R8), OFFSET_OF(R9)};
   return offsets[index];
}

ALWAYS_INLINE Int offset_of_system_call_argument(UInt index)
{
   return index == 3 ? (Int)OFFSET_OF(R10) : offset_of_argument(index);
}

ALWAYS_INLINE Int offset_of_callee_saved(UInt index)
{
   static const UChar offsets[N_CALLEE_SAVED_REGISTERS] = {OFFSET_OF(RBX), OFFSET_OF(RBP),
                                                           OFFSET_OF(R12), OFFSET_OF(R13),
                                                           OFFSET_OF(R14), OFFSET_OF(R15)};
   return offsets[index];
}

// The registers that a C function may overwrite.
ALWAYS_INLINE Int offset_of_scratch(UInt index)
{
   static const UChar offsets[N_SCRATCH_REGISTERS] = {
      OFFSET_OF(RAX), OFFSET_OF(RCX), OFFSET_OF(RDX), OFFSET_OF(RSI), OFFSET_OF(RDI),
      OFFSET_OF(R8),  OFFSET_OF(R9),  OFFSET_OF(R10), OFFSET_OF(R11)};
   return offsets[index];
}

// The part of a C function's frame where it may have saved its caller's registers. It pushes those
// first.
static inline Range saved_registers_in(Range frame)
{
   return (Range){VG_MAX(frame.start, frame.end - N_CALLEE_SAVED_REGISTERS * sizeof(UWord)),
                  frame.end};
}

// How many operands an operation on the flags has, by VEX's number for it. These are the first
// numbers of its operations, each of which has four sizes.
static inline UInt flags_operand_count(ULong operation)
{
   enum { ADD = 1, ADD_WITH_CARRY = 9, LOGIC = 17, INCREMENT = 21 };
   return operation >= LOGIC && operation < INCREMENT      ? 1
          : operation >= ADD && operation < ADD_WITH_CARRY ? 2
                                                           : 3;
}

#endif
