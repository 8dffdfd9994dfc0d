// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/pruning.h"
#include "arch/flags.h"
#include "arch/registers.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_options.h"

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

Bool block_may_fault_at_start(const IRSB* block)
{
   for (Int i = 0; i < block->stmts_used && !is_put(block->stmts[i], block->offsIP); i++)
      if (may_fault(block->stmts[i]))
         return True;
   return False;
}

// Unless the user or faults.h asks for more, only the stack pointer is up to date at a fault, and
// the program cannot go on from there.
static Bool are_faults_exact(void)
{
   return VG_(clo_vex_control).iropt_register_updates_default != VexRegUpdSpAtMemAccess ||
          VG_(clo_px_file_backed) != VexRegUpdSpAtMemAccess;
}

// Every way out of a block sets the instruction pointer, so within one only a fault can see it.
static void prune_instruction_pointer(IRSB* block)
{
   for (Int i = block->stmts_used - 1;
        i >= 0 && !(are_faults_exact() && may_fault(block->stmts[i])); i--)
      if (is_put(block->stmts[i], block->offsIP))
         block->stmts[i] = IRStmt_NoOp();
}

// The mapping that the block is in, if that is a file's and cannot be written. Otherwise empty.
static Range fixed_code_around(const IRSB* block)
{
   const NSegment* segment = block->stmts_used > 0 && block->stmts[0]->tag == Ist_IMark
                                ? VG_(am_find_nsegment)(block->stmts[0]->Ist.IMark.addr)
                                : NULL;
   return segment && segment->kind == SkFileC && segment->hasR && !segment->hasW
             ? (Range){segment->start, segment->end + 1}
             : (Range){0};
}

static Bool is_flags(Int offset)
{
   return offset >= (Int)OFFSET_OF(CC_OP) && offset < (Int)(OFFSET_OF(CC_NDEP) + sizeof(ULong));
}

static Bool may_need_flags(const IRStmt* statement, Range code)
{
   switch (statement->tag) {
   case Ist_Exit:
      return statement->Ist.Exit.jk != Ijk_Boring ||
             !flags_are_dead_at(statement->Ist.Exit.dst->Ico.U64, code);
   case Ist_WrTmp:
      return statement->Ist.WrTmp.data->tag == Iex_Get &&
             is_flags(statement->Ist.WrTmp.data->Iex.Get.offset);
   default:
      return statement->tag == Ist_Dirty;
   }
}

// Most blocks end with a comparison whose flags only their own branch reads.
static void prune_flags(IRSB* block, Bool passes_flags)
{
   IRJumpKind kind = block->jumpkind;
   if (are_faults_exact() || (kind != Ijk_Boring && kind != Ijk_Call && kind != Ijk_Ret))
      return;
   Range code = fixed_code_around(block);
   Bool is_direct = block->next->tag == Iex_Const;
   if ((passes_flags || (is_direct && kind == Ijk_Boring)) &&
       !(is_direct && flags_are_dead_at(block->next->Iex.Const.con->Ico.U64, code)))
      return;
   for (Int i = block->stmts_used - 1; i >= 0 && !may_need_flags(block->stmts[i], code); i--)
      if (block->stmts[i]->tag == Ist_Put && is_flags(block->stmts[i]->Ist.Put.offset))
         block->stmts[i] = IRStmt_NoOp();
}

void prune_block(IRSB* block, Bool passes_flags)
{
   prune_operands(block);
   prune_flags(block, passes_flags);
   prune_instruction_pointer(block);
}
