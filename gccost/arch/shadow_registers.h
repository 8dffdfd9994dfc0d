// SPDX-License-Identifier: GPL-2.0-or-later
// Valgrind keeps a shadow of each register for the tool. The shadows follow the registers in
// memory, in the same layout, so guest_argument and its kin read them too.
#ifndef GCCOST_ARCH_SHADOW_REGISTERS_H
#define GCCOST_ARCH_SHADOW_REGISTERS_H

#include "arch/registers.h"

enum { OFFSET_SHADOWS = sizeof(Registers) };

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
   if (offset >= OFFSET_VECTOR_REGISTERS && offset < OFFSET_VECTOR_REGISTERS_END)
      return REGISTER_VECTOR;
   for (UInt i = 0; i < N_SCRATCH_REGISTERS; i++)
      if (offset / 8 == offset_of_scratch(i) / 8)
         return REGISTER_SCRATCH;
   for (UInt i = 0; i < N_CALLEE_SAVED_REGISTERS; i++)
      if (offset / 8 == offset_of_callee_saved(i) / 8)
         return REGISTER_CALLEE_SAVED;
   return REGISTER_OTHER;
}

ALWAYS_INLINE void shadows_set(Registers* shadows, Int offset, UWord shadow)
{
   *(UWord*)((Addr)shadows + offset) = shadow;
}

ALWAYS_INLINE void shadows_set_argument(Registers* shadows, UInt index, UWord shadow)
{
   shadows_set(shadows, offset_of_argument(index), shadow);
}

ALWAYS_INLINE void shadows_clear_scratch(Registers* shadows)
{
#pragma GCC unroll 32
   for (UInt i = 0; i < N_SCRATCH_REGISTERS; i++)
      shadows_set(shadows, offset_of_scratch(i), 0);
}

ALWAYS_INLINE void shadows_set_results(Registers* shadows, UWord first, UWord second)
{
   shadows_set(shadows, OFFSET_RESULT, first);
   shadows_set(shadows, OFFSET_SECOND_RESULT, second);
}

// `saved` is in the order of guest_callee_saved.
ALWAYS_INLINE void shadows_set_callee_saved(Registers* shadows, const UWord* saved)
{
#pragma GCC unroll 16
   for (UInt i = 0; i < N_CALLEE_SAVED_REGISTERS; i++)
      shadows_set(shadows, offset_of_callee_saved(i), saved[i]);
}

#endif
