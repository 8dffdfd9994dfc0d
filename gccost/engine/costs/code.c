// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/code.h"

#include "base/arena.h"
#include "engine/costs/counters.h"

#include "pub_tool_hashtable.h"

static VgHashTable *runs, *spots;

void code_init(void)
{
   runs = VG_(HT_construct)("gccost.runs");
   spots = VG_(HT_construct)("gccost.spots");
}

typedef struct {
   VgHashNode node;
   const Function* function;
   const Instruction* instructions;
   UInt n_instructions;
} RunQuery;

static Word run_differs(const void* wanted, const void* candidate)
{
   const RunQuery* query = wanted;
   const Run* run = candidate;
   if (run->function != query->function || run->n_instructions != query->n_instructions)
      return 1;
   for (UInt i = 0; i < run->n_instructions; i++) {
      const Instruction *a = &run->instructions[i], *b = &query->instructions[i];
      if (a->address != b->address || a->size != b->size ||
          VG_(memcmp)(a->ticks, b->ticks, sizeof a->ticks) != 0)
         return 1;
   }
   return 0;
}

Run* code_run(Function* function, const Instruction* instructions, UInt n_instructions)
{
   RunQuery query = {{NULL, instructions[0].address}, function, instructions, n_instructions};
   Run* run = VG_(HT_gen_lookup)(runs, &query, run_differs);
   if (run)
      return run;

   run = arena_allocate(sizeof(Run) + n_instructions * sizeof(Instruction), sizeof(UWord));
   run->key = query.node.key;
   run->function = function;
   run->slot = counters_new_slot();
   run->n_instructions = n_instructions;
   for (UInt i = 0; i < n_instructions; i++) {
      run->instructions[i] = instructions[i];
      run->instructions[i].position = position_of(instructions[i].address);
   }
   run->next_in_function = function->runs;
   function->runs = run;
   VG_(HT_add_node)(runs, run);
   return run;
}

Spot* code_new_spot(Function* function, Position position)
{
   Spot* spot = arena_allocate(sizeof(Spot), sizeof(UWord));
   spot->function = function;
   spot->position = position;
   spot->next_in_function = function->spots;
   function->spots = spot;
   return spot;
}

static Word spot_differs(const void* a, const void* b)
{
   const Spot *x = a, *y = b;
   return x->function != y->function || x->function_range.start != y->function_range.start;
}

Spot* code_spot(Placement place, Addr address, UInt size)
{
   Spot query = {.address = address, .function = place.function, .function_range = place.range};
   Spot* spot = VG_(HT_gen_lookup)(spots, &query, spot_differs);
   if (!spot) {
      spot = code_new_spot(place.function, position_of(address));
      spot->address = address;
      spot->size = size;
      spot->function_range = place.range;
      VG_(HT_add_node)(spots, spot);
   }
   return spot;
}

Spot* code_whole_spot(Function* function)
{
   if (!function->whole_spot)
      function->whole_spot = code_new_spot(function, function->position);
   return function->whole_spot;
}

Cost* code_late_cost(Spot* spot)
{
   if (!spot->late_cost)
      spot->late_cost = arena_allocate(sizeof(Cost), sizeof(UWord));
   return spot->late_cost;
}

void code_zero_late_costs(void)
{
   for (UInt id = 0; id < function_count(); id++)
      for (Spot* spot = function_with_id(id)->spots; spot; spot = spot->next_in_function)
         if (spot->late_cost)
            *spot->late_cost = (Cost){0};
}
