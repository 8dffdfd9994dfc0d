// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/helper_calls.h"

// VEX needs no help here.
void helper_call_adapt(IRDirty* call)
{
}

IRExpr* helper_call_if(IRSB* block, IRExpr* guard, WordHelper helper, IRExpr** arguments)
{
   IRTemp result = newIRTemp(block->tyenv, Ity_I64);
   IRDirty* call = unsafeIRDirty_1_N(result, 0, "gccost", helper, arguments);
   call->guard = guard;
   addStmtToIRSB(block, IRStmt_Dirty(call));
   return IRExpr_RdTmp(result);
}
