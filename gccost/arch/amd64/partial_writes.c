// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/partial_writes.h"

#include "arch/registers.h"

static Bool is_general_register(Int offset)
{
   return offset >= OFFSET_GENERAL_REGISTERS && offset < OFFSET_GENERAL_REGISTERS_END &&
          offset % sizeof(UWord) == 0;
}

void partial_writes_widen(IRSB* block)
{
   for (Int i = 0; i < block->stmts_used; i++) {
      IRStmt* put = block->stmts[i];
      if (put->tag != Ist_Put || !is_general_register(put->Ist.Put.offset) ||
          typeOfIRExpr(block->tyenv, put->Ist.Put.data) != Ity_I8)
         continue;
      IRExpr* rest = IRExpr_Binop(Iop_And64, IRExpr_Get(put->Ist.Put.offset, Ity_I64),
                                  IRExpr_Const(IRConst_U64(~0xffULL)));
      put->Ist.Put.data = IRExpr_Binop(Iop_Or64, rest, IRExpr_Unop(Iop_8Uto64, put->Ist.Put.data));
   }
}
