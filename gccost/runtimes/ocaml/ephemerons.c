// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/ephemerons.h"

#include "arch/machine_code.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/mechanisms.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"

static Addr none;              // the variable
static ULong marked_before;    // instructions of marking, as last seen
static UWord is_at_ephemerons; // generated code reads it

static void notice_marker(Edge* edge, const Registers* registers)
{
   const Function* callee = edge->callee;
   if (edge->role != ROLE_MARK || edge->outer_role != ROLE_MARK || !edge->is_entry ||
       !ocaml_is_in_runtime(callee) || (callee->name && text_starts_with(callee->name, "caml_")))
      return;
   Range code = {edge->target, edge->target + (callee->linked.end - callee->linked.start)};
   if (machine_code_refers_to(code, none))
      edge->role = ROLE_WEAK;
}

static void on_first_ephemeron(void)
{
   marked_before = counters_total()->of[COLUMN_MARK_IR];
   is_at_ephemerons = counters.role == ROLE_MARK;
}

static void catch_up(void)
{
   ULong marked = counters_total()->of[COLUMN_MARK_IR];
   mechanisms.ephemeron_marking += is_at_ephemerons ? marked - marked_before : 0;
   marked_before = marked;
}

static void after_marking(void)
{
   catch_up();
   is_at_ephemerons = False;
}

static void after_slice(const Edge* edge, const Registers* registers, const void* data)
{
   catch_up();
}

// The program may end in the middle of a cycle.
static void notice_slice(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"ephemeron marking", HOOK_METER, NULL, after_slice};
   if (ocaml_runtime_function_is(edge->callee, "caml_major_collection_slice"))
      edge_add_hook(edge, &hook, NULL);
}

// A constant, or one that the block has loaded from the GOT. Otherwise 0.
static Addr known_address(const IRSB* block, const IRExpr* atom)
{
   const IRExpr* value = ir_definition(block, atom);
   if (value->tag == Iex_Load && value->Iex.Load.addr->tag == Iex_Const)
      return guest_pointer_at(value->Iex.Load.addr->Iex.Const.con->Ico.U64);
   return value->tag == Iex_Const ? value->Iex.Const.con->Ico.U64 : 0;
}

static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (counters.role != ROLE_MARK || known_address(block, access->address) != none)
      return;
   IRExpr* is_seen = ir_load(block, ir_pointer(&is_at_ephemerons));
   ir_call(block, ir_compare(block, Iop_CmpEQ64, is_seen, ir_word(0)), on_first_ephemeron,
           mkIRExprVec_0());
}

void ocaml_ephemerons_init(const Binary* runtime)
{
   static const Instrumenter instrumenter = {NULL, before_access};
   const Symbol* symbol = binary_find_symbol(runtime, "caml_ephe_none");
   if (!symbol)
      return;
   none = symbol->address + runtime->bias;
   if (binary_find_symbol(runtime, "caml_gc_phase") && ocaml_abi.has_collector_of_4) {
      ocaml4_observe_marking_end(after_marking);
      edges_observe(STAGE_READ, notice_slice);
      instrument_add(&instrumenter);
   } else {
      edges_observe(STAGE_ORIGIN, notice_marker);
   }
}
