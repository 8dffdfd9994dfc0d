// SPDX-License-Identifier: GPL-2.0-or-later
// The shadows of amd64's registers. They follow the registers in memory, in the same layout, so
// guest_argument and its kin read them too.
#ifndef GCCOST_ARCH_AMD64_SHADOW_REGISTERS_H
#define GCCOST_ARCH_AMD64_SHADOW_REGISTERS_H

#include "arch/registers.h"

enum { OFFSET_SHADOWS = sizeof(Registers), N_SYSTEM_CALL_ARGUMENTS = 6 };

// `registers` must be a hook's, and no copy.
ALWAYS_INLINE Registers* shadows_of(const Registers* registers)
{
   return (Registers*)((Addr)registers + OFFSET_SHADOWS);
}

typedef enum {
   REGISTER_OTHER, // the stack pointer, flags and so on
   REGISTER_SCRATCH,
   REGISTER_CALLEE_SAVED,
   REGISTER_VECTOR,
} RegisterClass;

static inline RegisterClass register_class(Int offset)
{
   if (offset >= (Int)offsetof(Registers, guest_YMM0) &&
       offset < (Int)offsetof(Registers, guest_YMM16))
      return REGISTER_VECTOR;
   if (offset < OFFSET_GENERAL_REGISTERS || offset >= OFFSET_GENERAL_REGISTERS_END ||
       offset / 8 == OFFSET_STACK_POINTER / 8)
      return REGISTER_OTHER;
   Bool is_saved = offset >= (Int)offsetof(Registers, guest_R12) ||
                   offset / 8 == offsetof(Registers, guest_RBX) / 8 ||
                   offset / 8 == offsetof(Registers, guest_RBP) / 8;
   return is_saved ? REGISTER_CALLEE_SAVED : REGISTER_SCRATCH;
}

ALWAYS_INLINE void shadows_set_argument(Registers* shadows, UInt index, UWord shadow)
{
   ULong* const arguments[N_ARGUMENT_REGISTERS] = {&shadows->guest_RDI, &shadows->guest_RSI,
                                                   &shadows->guest_RDX, &shadows->guest_RCX,
                                                   &shadows->guest_R8,  &shadows->guest_R9};
   *arguments[index] = shadow;
}

ALWAYS_INLINE void shadows_clear_scratch(Registers* shadows)
{
   shadows->guest_RAX = shadows->guest_RCX = shadows->guest_RDX = shadows->guest_RSI = 0;
   shadows->guest_RDI = shadows->guest_R8 = shadows->guest_R9 = shadows->guest_R10 = 0;
   shadows->guest_R11 = 0;
}

// A function that returns a struct of two words has the second in a register too.
ALWAYS_INLINE UWord guest_second_result(const Registers* registers)
{
   return registers->guest_RDX;
}

ALWAYS_INLINE void shadows_set_results(Registers* shadows, UWord first, UWord second)
{
   shadows->guest_RAX = first;
   shadows->guest_RDX = second;
}

// `saved` is in the order of guest_callee_saved.
ALWAYS_INLINE void shadows_set_callee_saved(Registers* shadows, const UWord* saved)
{
   shadows->guest_RBX = saved[0];
   shadows->guest_RBP = saved[1];
   shadows->guest_R12 = saved[2];
   shadows->guest_R13 = saved[3];
   shadows->guest_R14 = saved[4];
   shadows->guest_R15 = saved[5];
}

static inline UWord guest_system_call_argument(const Registers* registers, UInt index)
{
   return index == 3 ? registers->guest_R10 : guest_argument(registers, index);
}

#endif
