// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/float_loads.h"

#include "arch/registers.h"

enum { NO_REGISTER = -1 };

// A write beyond the guest's registers is a snippet's marker (host_code.c).
static Bool leaves_vectors_alone(const IRStmt* statement)
{
   return statement->tag == Ist_WrTmp ||
          (statement->tag == Ist_Put && (statement->Ist.Put.offset == OFFSET_INSTRUCTION_POINTER ||
                                         statement->Ist.Put.offset >= (Int)sizeof(Registers)));
}

static Bool is_zero_vector(const IRExpr* value)
{
   return value->tag == Iex_Const && value->Iex.Const.con->tag == Ico_V128 &&
          value->Iex.Const.con->Ico.V128 == 0;
}

void float_loads_join(IRSB* block)
{
   Int zeroed = NO_REGISTER;
   for (Int i = 0; i < block->stmts_used; i++) {
      const IRStmt* statement = block->stmts[i];
      if (leaves_vectors_alone(statement))
         continue;
      if (statement->tag != Ist_Put) {
         zeroed = NO_REGISTER;
         continue;
      }
      Int offset = statement->Ist.Put.offset;
      IRExpr* value = statement->Ist.Put.data;
      if (offset == zeroed && typeOfIRExpr(block->tyenv, value) == Ity_I64)
         block->stmts[i] = IRStmt_Put(offset, IRExpr_Unop(Iop_64UtoV128, value));
      zeroed = is_zero_vector(value) ? offset : NO_REGISTER;
   }
}
