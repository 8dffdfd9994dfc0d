// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of GHC's code. Each architecture's header gives the same names.
#ifndef GCCOST_GHC_MACHINE_H
#define GCCOST_GHC_MACHINE_H

#if defined(VGA_amd64)
#include "runtimes/ghc/amd64.h"
#elif defined(VGA_arm64)
#include "runtimes/ghc/arm64.h"
#endif

// The top of the Haskell stack. C functions leave it alone.
ALWAYS_INLINE Addr ghc_stack_pointer(const Registers* registers)
{
   return guest_register_at(registers, OFFSET_HASKELL_STACK);
}

#endif
