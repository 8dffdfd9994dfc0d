// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/helper_calls.h"

// VEX cannot pass IRExpr_GSPTR() on arm64, though generated code always has that address in x21. So
// the helper takes that argument's place, and a few instructions on the way to it swap the two.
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

// Nor can it make a call that has both a guard and a result, so the result goes through memory.
static UWord last_result;

static void call_and_keep(UWord first, UWord second, UWord third, WordHelper helper)
{
   last_result = helper(first, second, third);
}

IRExpr* helper_call_if(IRSB* block, IRExpr* guard, WordHelper helper, IRExpr** arguments)
{
   IRExpr* address = IRExpr_Const(IRConst_U64((Addr)helper));
   IRDirty* call = unsafeIRDirty_0_N(
      0, "gccost", call_and_keep, mkIRExprVec_4(arguments[0], arguments[1], arguments[2], address));
   call->guard = guard;
   call->mFx = Ifx_Write; // or VEX could put off loading the last result until after this call
   call->mAddr = IRExpr_Const(IRConst_U64((Addr)&last_result));
   call->mSize = sizeof last_result;
   addStmtToIRSB(block, IRStmt_Dirty(call));
   IRTemp result = newIRTemp(block->tyenv, Ity_I64);
   addStmtToIRSB(block, IRStmt_WrTmp(result, IRExpr_Load(Iend_LE, Ity_I64, call->mAddr)));
   return IRExpr_RdTmp(result);
}
