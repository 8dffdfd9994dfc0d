// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/pruning.h"
#include "arch/registers.h"

// VEX keeps the flags as an operation and three operands. These are the first numbers of its
// operations, each of which has four sizes: add and subtract, then with carry, then logic.
enum { FLAGS_ADD = 1, FLAGS_ADD_WITH_CARRY = 9, FLAGS_LOGIC = 17, FLAGS_INCREMENT = 21 };

static Bool is_put(const IRStmt* statement, Int offset)
{
   return statement->tag == Ist_Put && statement->Ist.Put.offset == offset;
}

// VEX zeroes the operands that an operation does not have, for Memcheck's sake.
static void prune_operands(IRSB* block)
{
   ULong operation = 0;
   for (Int i = 0; i < block->stmts_used; i++) {
      const IRStmt* statement = block->stmts[i];
      if (statement->tag == Ist_IMark) {
         operation = 0;
      } else if (is_put(statement, offsetof(Registers, guest_CC_OP))) {
         const IRExpr* value = statement->Ist.Put.data;
         operation = value->tag == Iex_Const ? value->Iex.Const.con->Ico.U64 : 0;
      }
      Bool takes_one = operation >= FLAGS_LOGIC && operation < FLAGS_INCREMENT;
      Bool takes_two = operation >= FLAGS_ADD && operation < FLAGS_ADD_WITH_CARRY;
      if ((takes_one && is_put(statement, offsetof(Registers, guest_CC_DEP2))) ||
          ((takes_one || takes_two) && is_put(statement, offsetof(Registers, guest_CC_NDEP))))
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
