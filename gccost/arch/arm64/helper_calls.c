// SPDX-License-Identifier: GPL-2.0-or-later
// VEX cannot pass IRExpr_GSPTR() on arm64, though generated code always has that address in x21. So
// the helper takes that argument's place, and a few instructions on the way to it swap the two.
#include "arch/helper_calls.h"

void helper_call_with_registers(void);
__asm__(".pushsection .text\n"
        ".balign 4\n"
        "helper_call_with_registers:\n"
        "   mov x16, x0\n"
        "   mov x0, x21\n"
        "   br x16\n"
        ".popsection");

void helper_call_adapt(IRDirty* call)
{
   call->args[0] = IRExpr_Const(IRConst_U64((Addr)call->cee->addr));
   call->cee->addr = helper_call_with_registers;
}
