// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/snapshot.h"

#include "engine/costs/counters.h"
#include "engine/costs/partition.h"
#include "engine/costs/tallies.h"
#include "engine/stacks/edge.h"
#include "engine/stacks/thread.h"

static UInt home_file; // of the function whose lines are being sorted

static Int compare_lines(const void* a, const void* b)
{
   const LineCost *x = a, *y = b;
   Int order = compare_words(x->position.file == home_file ? 0 : x->position.file,
                             y->position.file == home_file ? 0 : y->position.file);
   if (order == 0)
      order = compare_words(x->position.line, y->position.line);
   if (order == 0)
      order = compare_words(x->address, y->address);
   if (order == 0)
      order = compare_words(x->callee ? x->callee->id + 1 : 0, y->callee ? y->callee->id + 1 : 0);
   return order;
}

static void add_line(XArray* lines, const LineCost* line)
{
   LineCost* last = array_last(lines);
   if (last && compare_lines(last, line) == 0) {
      last->calls += line->calls;
      cost_add(&last->cost, &line->cost);
   } else if (line->calls > 0 || !cost_is_zero(&line->cost)) {
      VG_(addToXA)(lines, line);
   }
}

static Addr address_to_keep(const Snapshot* snapshot, const Function* function, Addr loaded)
{
   if (!snapshot->is_by_instruction)
      return 0;
   Addr linked = loaded - function->binary->bias;
   return loaded && range_contains(function->linked, linked) ? linked : function->linked.start;
}

static void add_run(Snapshot* snapshot, XArray* lines, const Run* run, Role role, ULong executions)
{
   for (UInt i = 0; i < run->n_instructions; i++) {
      const Instruction* instruction = &run->instructions[i];
      LineCost line = {instruction->position,
                       address_to_keep(snapshot, run->function, instruction->address)};
      for (Event tick = 0; tick < N_TICKS; tick++)
         cost_add_event(&line.cost, role, tick, executions * instruction->ticks[tick]);
      tallies_add_to(&line.cost, instruction, role, snapshot->thread);
      cost_add(&snapshot->roles[role], &line.cost);
      add_line(lines, &line);
   }
}

static void add_spot(Snapshot* snapshot, XArray* lines, const Spot* spot)
{
   Bool is_partial = partition_has_several_threads();
   LineCost own = {spot->position, address_to_keep(snapshot, spot->function, spot->address)};
   if (spot->late_cost)
      own.cost = is_partial ? partition_share(snapshot->thread, spot).cost : *spot->late_cost;
   cost_add(&snapshot->total, &own.cost);
   add_line(lines, &own);
   for (const Edge* edge = spot->edges; edge; edge = edge->next_in_spot) {
      Portion portion = is_partial ? partition_share(snapshot->thread, edge)
                                   : (Portion){edge->calls, edge_inclusive_cost(edge)};
      LineCost call = {own.position, own.address, edge->callee, portion.calls, portion.cost};
      snapshot->functions[edge->callee->id].calls += call.calls;
      snapshot->functions[edge->callee->id].inclusive_ir += call.cost.of[EVENT_IR];
      add_line(lines, &call);
   }
}

static XArray* lines_of(Snapshot* snapshot, const Function* function)
{
   XArray* scattered = NEW_ARRAY(LineCost);
   ULong* const* planes = counters_in_lane(snapshot->thread);
   home_file = function->position.file;
   for (Role role = 0; role < N_ROLES; role++)
      for (const Run* run = function->runs; run; run = run->next_in_function)
         if (planes[role][run->slot] > 0)
            add_run(snapshot, scattered, run, role, planes[role][run->slot]);
   for (const Spot* spot = function->spots; spot; spot = spot->next_in_function)
      add_spot(snapshot, scattered, spot);

   VG_(setCmpFnXA)(scattered, compare_lines);
   VG_(sortXA)(scattered);
   XArray* merged = NEW_ARRAY(LineCost);
   FOR_EACH (const LineCost, line, scattered)
      add_line(merged, line);
   XArray* lines = VG_(cloneXA)("gccost.lines", merged); // without the room to grow
   VG_(deleteXA)(merged);
   VG_(deleteXA)(scattered);
   return lines;
}

Snapshot* snapshot_take(NameDecoder decode, ThreadId thread, Bool by_instruction)
{
   ThreadId suspended = threads_suspend();
   partition_settle();
   Snapshot* snapshot = NEW(Snapshot);
   UInt count = snapshot->n_functions = function_count();
   snapshot->thread = thread;
   snapshot->is_by_instruction = by_instruction;
   snapshot->functions = VG_(calloc)("gccost.snapshot", count, sizeof(FunctionCost));
   snapshot->names = VG_(calloc)("gccost.snapshot", count, sizeof(Name));
   for (UInt id = 0; id < count; id++) {
      snapshot->functions[id].function = function_with_id(id);
      snapshot->functions[id].lines = lines_of(snapshot, function_with_id(id));
   }
   for (Role role = 0; role < N_ROLES; role++)
      cost_add(&snapshot->total, &snapshot->roles[role]);

   Bool* is_listed = VG_(calloc)("gccost.snapshot", count, sizeof(Bool));
   for (UInt id = 0; id < count; id++) {
      is_listed[id] |= function_with_id(id)->is_always_listed;
      FOR_EACH (const LineCost, line, snapshot->functions[id].lines) {
         is_listed[id] = True;
         if (line->callee)
            is_listed[line->callee->id] = True;
      }
   }
   for (UInt id = 0, number = 0; id < count; id++)
      snapshot->functions[id].number = is_listed[id] ? ++number : 0;
   threads_resume(suspended);
   names_assign(snapshot->names, is_listed, decode);
   VG_(free)(is_listed);
   return snapshot;
}

void snapshot_free(Snapshot* snapshot)
{
   for (UInt id = 0; id < snapshot->n_functions; id++) {
      VG_(deleteXA)(snapshot->functions[id].lines);
      VG_(free)(snapshot->names[id].text);
   }
   VG_(free)(snapshot->functions);
   VG_(free)(snapshot->names);
   VG_(free)(snapshot);
}

Cost snapshot_side(const Snapshot* snapshot, Bool collector)
{
   Cost sum = {0};
   for (Role role = 0; role < N_ROLES; role++)
      if (role_is_phase(role) == collector)
         cost_add(&sum, &snapshot->roles[role]);
   return sum;
}

void snapshot_zero_costs(ThreadId thread)
{
   ThreadId suspended = threads_suspend();
   partition_zero(thread);
   counters_zero_lane(thread);
   tallies_zero(thread);
   code_zero_late_costs();
   edges_zero();
   threads_resume(suspended);
}
