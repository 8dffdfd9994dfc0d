// SPDX-License-Identifier: GPL-2.0-or-later
// Builds flat VEX IR. Every value is a 64-bit atom unless its function says otherwise.
#ifndef GCCOST_IR_H
#define GCCOST_IR_H

#include "arch/helper_calls.h"
#include "arch/registers.h"
#include "base/guest.h"

#include "libvex_ir.h"

static inline IRExpr* ir_word(UWord value)
{
   return IRExpr_Const(IRConst_U64(value));
}

static inline IRExpr* ir_pointer(const void* pointer)
{
   return ir_word((UWord)pointer);
}

static inline IRExpr* ir_assign(IRSB* block, IRType type, IRExpr* value)
{
   IRTemp temporary = newIRTemp(block->tyenv, type);
   addStmtToIRSB(block, IRStmt_WrTmp(temporary, value));
   return IRExpr_RdTmp(temporary);
}

static inline IRExpr* ir_compute(IRSB* block, IROp operation, IRExpr* a, IRExpr* b)
{
   return ir_assign(block, Ity_I64, IRExpr_Binop(operation, a, b));
}

// Gives one bit.
static inline IRExpr* ir_compare(IRSB* block, IROp operation, IRExpr* a, IRExpr* b)
{
   return ir_assign(block, Ity_I1, IRExpr_Binop(operation, a, b));
}

static inline IRExpr* ir_offset(IRSB* block, IRExpr* base, UWord offset)
{
   return offset == 0 ? base : ir_compute(block, Iop_Add64, base, ir_word(offset));
}

static inline IRExpr* ir_load(IRSB* block, IRExpr* address)
{
   return ir_assign(block, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, address));
}

static inline IRExpr* ir_register(IRSB* block, Int offset)
{
   return ir_assign(block, Ity_I64, IRExpr_Get(offset, Ity_I64));
}

// The expression that defines a temporary in the block so far, or the atom itself if it is none.
// Copies of temporaries are passed over.
static inline const IRExpr* ir_definition(const IRSB* block, const IRExpr* atom)
{
   for (Int i = block->stmts_used - 1; atom->tag == Iex_RdTmp && i >= 0; i--) {
      const IRStmt* statement = block->stmts[i];
      if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.tmp == atom->Iex.RdTmp.tmp)
         atom = statement->Ist.WrTmp.data;
   }
   return atom;
}

// The atom that is left once constants added to or taken from an address are moved to `offset`.
static inline const IRExpr* ir_base(const IRSB* block, const IRExpr* address, Long* offset)
{
   for (*offset = 0;;) {
      const IRExpr* value = ir_definition(block, address);
      if (value->tag != Iex_Binop || value->Iex.Binop.arg2->tag != Iex_Const ||
          (value->Iex.Binop.op != Iop_Add64 && value->Iex.Binop.op != Iop_Sub64))
         return address;
      ULong amount = value->Iex.Binop.arg2->Iex.Const.con->Ico.U64;
      *offset += value->Iex.Binop.op == Iop_Add64 ? amount : -amount;
      address = value->Iex.Binop.arg1;
   }
}

static inline void ir_store(IRSB* block, IRExpr* address, IRExpr* value)
{
   addStmtToIRSB(block, IRStmt_Store(Iend_LE, address, value));
}

// Gives the sum. The address is computed twice, since VEX folds only a value with one use into an
// instruction.
static inline IRExpr* ir_add_to_word(IRSB* block, IRExpr* base, UWord offset, IRExpr* amount)
{
   IRExpr* sum =
      ir_compute(block, Iop_Add64, ir_load(block, ir_offset(block, base, offset)), amount);
   ir_store(block, ir_offset(block, base, offset), sum);
   return sum;
}

// Calls `helper` if the bit `guard` is set or NULL. It is given the registers for IRExpr_GSPTR().
static inline void ir_call(IRSB* block, IRExpr* guard, void* helper, IRExpr** arguments)
{
   IRDirty* call = unsafeIRDirty_0_N(0, "gccost", helper, arguments);
   if (guard)
      call->guard = guard;
   if (arguments[0] && arguments[0]->tag == Iex_GSPTR) {
      call->nFxState = 1;
      call->fxState[0].fx = Ifx_Read;
      call->fxState[0].offset = OFFSET_GENERAL_REGISTERS;
      call->fxState[0].size = OFFSET_GENERAL_REGISTERS_END - OFFSET_GENERAL_REGISTERS;
      call->fxState[0].nRepeats = call->fxState[0].repeatLen = 0;
      helper_call_adapt(call);
   }
   addStmtToIRSB(block, IRStmt_Dirty(call));
}

#endif
