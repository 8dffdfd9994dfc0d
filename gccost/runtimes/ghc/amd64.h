// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of GHC's code on amd64.
#ifndef GCCOST_GHC_AMD64_H
#define GCCOST_GHC_AMD64_H

#include "arch/registers.h"

#define OFFSET_HEAP_POINTER offsetof(Registers, guest_R12)

// The top of the Haskell stack. C functions leave it alone.
ALWAYS_INLINE Addr ghc_stack_pointer(const Registers* registers)
{
   return registers->guest_RBP;
}

#endif
