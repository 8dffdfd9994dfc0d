// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/rewrite.h"

static XArray* rewriters; // Rewriter

void rewrite_add(Rewriter rewriter)
{
   if (!rewriters)
      rewriters = NEW_ARRAY(Rewriter);
   VG_(addToXA)(rewriters, &rewriter);
}

// The address of the first instruction, or 0.
static Addr start_of(const IRSB* block)
{
   for (Int i = 0; i < block->stmts_used; i++)
      if (block->stmts[i]->tag == Ist_IMark)
         return block->stmts[i]->Ist.IMark.addr;
   return 0;
}

IRSB* rewrite_block(IRSB* block)
{
   if (!rewriters || !start_of(block))
      return block;
   Placement place = function_at(start_of(block));
   FOR_EACH (const Rewriter, rewriter, rewriters)
      if (start_of(block))
         block = (*rewriter)(block, place);
   return block;
}

void rewrite_end_run(IRSB* block, Addr next)
{
   addStmtToIRSB(block, IRStmt_Exit(IRExpr_Const(IRConst_U1(False)), Ijk_Yield, IRConst_U64(next),
                                    block->offsIP));
}
