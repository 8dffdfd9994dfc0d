// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/pruning.h"
#include "arch/registers.h"

static Bool is_put(const IRStmt* statement, Int offset)
{
   return statement->tag == Ist_Put && statement->Ist.Put.offset == offset;
}

// VEX keeps the flags as an operation and three operands. It zeroes those that the operation does
// not have, for Memcheck's sake.
static void prune_operands(IRSB* block)
{
   ULong operation = 0;
   for (Int i = 0; i < block->stmts_used; i++) {
      const IRStmt* statement = block->stmts[i];
      if (statement->tag == Ist_IMark) {
         operation = 0;
      } else if (is_put(statement, OFFSET_OF(CC_OP))) {
         const IRExpr* value = statement->Ist.Put.data;
         operation = value->tag == Iex_Const ? value->Iex.Const.con->Ico.U64 : 0;
      }
      UInt n_operands = flags_operand_count(operation);
      if ((n_operands < 2 && is_put(statement, OFFSET_OF(CC_DEP2))) ||
          (n_operands < 3 && is_put(statement, OFFSET_OF(CC_NDEP))))
         block->stmts[i] = IRStmt_NoOp();
   }
}

static Bool is_division(const IRExpr* value)
{
   return value->tag == Iex_Binop && value->Iex.Binop.op >= Iop_DivU32 &&
          value->Iex.Binop.op < Iop_8Uto16;
}

static Bool may_fault(const IRStmt* statement)
{
   switch (statement->tag) {
   case Ist_NoOp:
   case Ist_IMark:
   case Ist_AbiHint:
   case Ist_Put:
   case Ist_Exit:
      return False;
   case Ist_WrTmp:
      return statement->Ist.WrTmp.data->tag == Iex_Load || is_division(statement->Ist.WrTmp.data);
   default:
      return True;
   }
}

// Every way out of a block sets the instruction pointer, so within one only a fault can see it.
static void prune_instruction_pointer(IRSB* block)
{
   for (Int i = block->stmts_used - 1; i >= 0 && !may_fault(block->stmts[i]); i--)
      if (is_put(block->stmts[i], block->offsIP))
         block->stmts[i] = IRStmt_NoOp();
}

void prune_block(IRSB* block)
{
   prune_operands(block);
   prune_instruction_pointer(block);
}
