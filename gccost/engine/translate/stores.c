// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/stores.h"

#include "engine/translate/rewrite.h"

typedef struct {
   const StoreHook* hook;
   IRExpr *matches, *value;
} Pending;

static XArray* hooks;   // StoreHook
static XArray* pending; // Pending: the stores in the run so far

// NULL unless the value is an integer.
static IRExpr* widen(IRSB* block, IRExpr* value)
{
   switch (typeOfIRExpr(block->tyenv, value)) {
   case Ity_I8:
      return ir_assign(block, Ity_I64, IRExpr_Unop(Iop_8Sto64, value));
   case Ity_I16:
      return ir_assign(block, Ity_I64, IRExpr_Unop(Iop_16Sto64, value));
   case Ity_I32:
      return ir_assign(block, Ity_I64, IRExpr_Unop(Iop_32Sto64, value));
   case Ity_I64:
      return value;
   default:
      return NULL;
   }
}

static void test_store(IRSB* out, const Function* function, IRExpr* address, IRExpr* data)
{
   FOR_EACH (const StoreHook, hook, hooks) {
      Addr wanted = hook->linked + hook->binary->bias;
      Bool may_match = hook->binary == function->binary &&
                       (address->tag == Iex_Const ? address->Iex.Const.con->Ico.U64 == wanted
                                                  : hook->may_compute_address(function));
      IRExpr* value = may_match ? widen(out, data) : NULL;
      if (!value)
         continue;
      Pending store = {hook, ir_compare(out, Iop_CmpEQ64, address, ir_word(wanted)), value};
      VG_(addToXA)(pending, &store);
   }
}

static void call_pending(IRSB* out)
{
   FOR_EACH (const Pending, store, pending)
      ir_call(out, store->matches, store->hook->on_store,
              mkIRExprVec_2(ir_pointer(store->hook->context), store->value));
   array_clear(pending);
}

static IRSB* add_hooks(IRSB* in, Placement place)
{
   IRSB* out = deepCopyIRSBExceptStmts(in);
   for (Int i = 0; i < in->stmts_used; i++) {
      IRStmt* statement = in->stmts[i];
      if (statement->tag == Ist_Exit)
         call_pending(out);
      addStmtToIRSB(out, statement);
      if (statement->tag == Ist_Store)
         test_store(out, place.function, statement->Ist.Store.addr, statement->Ist.Store.data);
      else if (statement->tag == Ist_CAS)
         test_store(out, place.function, statement->Ist.CAS.details->addr,
                    statement->Ist.CAS.details->dataLo);
   }
   call_pending(out);
   return out;
}

void stores_hook(const StoreHook* hook)
{
   if (!hooks) {
      hooks = NEW_ARRAY(StoreHook);
      pending = NEW_ARRAY(Pending);
      rewrite_add(add_hooks);
   }
   VG_(addToXA)(hooks, hook);
}
