// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/rewrite.h"

#include "pub_tool_options.h"

static XArray* rewriters; // Rewriter
static Bool is_demanding;
static VexRegisterUpdates usual_updates;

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

// The core reads the option afresh for each block, before the tool sees it.
IRSB* rewrite_demand_registers(const IRSB* block)
{
   Addr start = start_of(block);
   is_demanding = !is_demanding;
   if (!is_demanding) {
      VG_(clo_px_file_backed) = usual_updates;
      return NULL;
   }
   usual_updates = VG_(clo_px_file_backed);
   VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
   IRSB* stand_in = deepCopyIRSBExceptStmts(block);
   addStmtToIRSB(stand_in, IRStmt_Put(OFFSET_DISCARD_START, ir_word(start)));
   addStmtToIRSB(stand_in, IRStmt_Put(OFFSET_DISCARD_LENGTH, ir_word(1)));
   stand_in->next = ir_word(start);
   stand_in->jumpkind = Ijk_InvalICache;
   return stand_in;
}

void rewrite_keep_registers_at_accesses(void)
{
   VexRegisterUpdates* in_files = is_demanding ? &usual_updates : &VG_(clo_px_file_backed);
   *in_files = VG_MAX(*in_files, VexRegUpdAllregsAtMemAccess);
}
