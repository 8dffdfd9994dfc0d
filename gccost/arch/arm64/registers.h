// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of arm64, and its calling convention. arch/amd64/registers.h explains each name.
#ifndef GCCOST_ARCH_ARM64_REGISTERS_H
#define GCCOST_ARCH_ARM64_REGISTERS_H

#include "base/support.h"

#include "libvex_guest_arm64.h"

typedef VexGuestARM64State Registers;

enum {
   OFFSET_GENERAL_REGISTERS = OFFSET_OF(X0),
   OFFSET_GENERAL_REGISTERS_END = OFFSET_OF(PC),
   OFFSET_VECTOR_REGISTERS = OFFSET_OF(Q0),
   OFFSET_VECTOR_REGISTERS_END = OFFSET_OF(QCFLAG),
   OFFSET_STACK_POINTER = OFFSET_OF(XSP),
   OFFSET_FRAME_POINTER = OFFSET_OF(X29),
   OFFSET_INSTRUCTION_POINTER = OFFSET_OF(PC),
   OFFSET_THREAD_POINTER = OFFSET_OF(TPIDR_EL0),
   OFFSET_RESULT = OFFSET_OF(X0),
   OFFSET_SECOND_RESULT = OFFSET_OF(X1),
};

enum {
   N_ARGUMENT_REGISTERS = 8,      // from x0
   N_CALLEE_SAVED_REGISTERS = 11, // from x19
   N_SCRATCH_REGISTERS = 19,      // from x0
   RED_ZONE = 0,
   PUSHED_BY_CALL = 0, // the return address goes in x30
};

ALWAYS_INLINE Int offset_of_scratch(UInt index)
{
   return (Int)(OFFSET_OF(X0) + index * sizeof(UWord));
}

ALWAYS_INLINE Int offset_of_argument(UInt index)
{
   return offset_of_scratch(index);
}

ALWAYS_INLINE Int offset_of_system_call_argument(UInt index)
{
   return offset_of_scratch(index);
}

ALWAYS_INLINE Int offset_of_callee_saved(UInt index)
{
   return (Int)(OFFSET_OF(X19) + index * sizeof(UWord));
}

// They lie above the variables or below them, by the compiler and its stack protector.
static inline Range saved_registers_in(Range frame)
{
   return frame;
}

// Each operation has two sizes.
static inline UInt flags_operand_count(ULong operation)
{
   enum { ADD = 1, ADD_WITH_CARRY = 5, LOGIC = 9, LOGIC_END = 11 };
   return operation >= LOGIC && operation < LOGIC_END      ? 1
          : operation >= ADD && operation < ADD_WITH_CARRY ? 2
                                                           : 3;
}

#endif
