// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of MLton's native code on amd64.
#ifndef GCCOST_MLTON_AMD64_H
#define GCCOST_MLTON_AMD64_H

#include "arch/registers.h"

// The top of the ML stack, which at a jump is the bottom of the callee's frame. MLton keeps it in
// %rbp, and uses %rsp as a scratch register.
ALWAYS_INLINE Addr mlton_stack_top(const Registers* registers)
{
   return registers->guest_RBP;
}

#endif
