// SPDX-License-Identifier: GPL-2.0-or-later
// A Valgrind tool made of the engine alone, to test what the engine offers to analyses.
// It runs on programs/c/engine_subject.c and prints what it saw as "name value" lines.
#include "engine/costs/snapshot.h"
#include "engine/engine.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/context.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"

#include "pub_tool_wordfm.h"

static ULong marked_instructions, table_writes, argument_sum, result_sum, calls_for_user;
static Addr mark, table;
static WordFM* contexts;

static void on_load(Binary* binary)
{
   if (!mark) {
      mark = binary_address_of(binary, "marked_instruction");
      table = binary_address_of(binary, "table");
   }
}

static void on_function(Function* function)
{
   function->is_library = function_is_named(function, "library_loop");
}

static void before_instruction(IRSB* block, Placement place, const Instruction* instruction)
{
   if (instruction->address == mark)
      ir_add_to_word(block, ir_pointer(&marked_instructions), 0, ir_word(1));
}

static void on_write(Addr address)
{
   table_writes += address - table < 100 * sizeof(long);
}

static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   if (access->is_write && function_is_named(place.function, "fill_table"))
      ir_call(block, NULL, on_write, mkIRExprVec_1(access->address));
}

static void on_leaf_entry(const Edge* edge, const Registers* registers, const void* data)
{
   argument_sum += guest_argument(registers, 0);
   calls_for_user += function_is_named(stack_user_spot()->function, "user");
   VG_(addToFM)(contexts, (UWord)context_current(), 0);
   context_charge(context_current(), code_whole_spot(edge->callee),
                  &(Cost){{[COLUMN_CAUSED_IR] = 10}});
}

static void on_leaf_return(const Edge* edge, const Registers* registers, const void* data)
{
   result_sum += guest_result(registers);
}

static void on_zero(const Edge* edge, const Registers* registers, const void* data)
{
   snapshot_zero_costs(VG_INVALID_THREADID);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook leaf = {"leaf", HOOK_STATE, on_leaf_entry, on_leaf_return};
   static const Hook zero = {"zero", HOOK_CONTROL, on_zero, NULL};
   if (function_is_named(edge->callee, "leaf"))
      edge_add_hook(edge, &leaf, NULL);
   if (function_is_named(edge->callee, "zero_here"))
      edge_add_hook(edge, &zero, NULL);
}

// Observers and hooks are added in the wrong order on purpose. Each appends its digit.
static ULong observer_order, hook_order;

static void append_digit(const Edge* edge, const Registers* registers, const void* data)
{
   hook_order = 10 * hook_order + *(const UInt*)data;
}

static void observe_late(Edge* edge, const Registers* registers)
{
   static const Hook inner = {"inner", HOOK_METER, append_digit, append_digit};
   static const Hook outer = {"outer", HOOK_COUNT, append_digit, append_digit};
   static const UInt one = 1, three = 3;
   if (function_is_named(edge->callee, "main")) {
      observer_order = 10 * observer_order + 2;
      edge_add_hook(edge, &inner, &three);
      edge_add_hook(edge, &outer, &one);
   }
}

static void observe_early(Edge* edge, const Registers* registers)
{
   static const Hook middle = {"middle", HOOK_STATE, append_digit, append_digit};
   static const UInt two = 2;
   if (function_is_named(edge->callee, "main")) {
      observer_order = 10 * observer_order + 1;
      edge_add_hook(edge, &middle, &two);
   }
}

static HChar* decode_nothing(const HChar* symbol)
{
   return NULL;
}

static void on_exit(Int status)
{
   Snapshot* snapshot = snapshot_take(decode_nothing, VG_INVALID_THREADID, False);
   VG_(printf)("marked %llu\nwrites %llu\n", marked_instructions, table_writes);
   VG_(printf)("arguments %llu\nresults %llu\n", argument_sum, result_sum);
   VG_(printf)("for_user %llu\ncontexts %lu\n", calls_for_user, VG_(sizeFM)(contexts));
   VG_(printf)("observer_order %llu\nhook_order %llu\n", observer_order, hook_order);
   VG_(printf)("total %llu\n", snapshot->total.of[EVENT_IR]);
   for (UInt id = 0; id < snapshot->n_functions; id++) {
      const FunctionCost* function = &snapshot->functions[id];
      const HChar* name = snapshot->names[id].text;
      if (!name)
         continue;
      VG_(printf)("calls:%s %llu\n", name, function->calls);
      VG_(printf)("inclusive:%s %llu\n", name, function->inclusive_ir);
      FOR_EACH (const LineCost, line, function->lines) {
         const HChar* callee = line->callee ? snapshot->names[line->callee->id].text : "";
         VG_(printf)("caused:%s>%s %llu\n", name, callee, line->cost.of[COLUMN_CAUSED_IR]);
      }
   }
}

static void after_options(void)
{
   static const Instrumenter instrumenter = {before_instruction, before_access};
   engine_init(NULL, False);
   contexts = VG_(newFM)(VG_(malloc), "test", VG_(free), NULL);
   binaries_observe_load(on_load);
   functions_observe(STAGE_REFINE, on_function);
   edges_observe(STAGE_READ, on_edge);
   edges_observe(STAGE_READ, observe_late);
   edges_observe(STAGE_DESCRIPTION, observe_early);
   instrument_add(&instrumenter);
}

static void before_options(void)
{
   VG_(details_name)("enginetest");
   VG_(details_version)(NULL);
   VG_(details_description)("a test of gccost's engine");
   VG_(details_copyright_author)("");
   VG_(details_bug_reports_to)("");
   VG_(basic_tool_funcs)(after_options, instrument_block, on_exit);
   engine_set_defaults();
}

VG_DETERMINE_INTERFACE_VERSION(before_options)
