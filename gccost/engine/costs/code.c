// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/code.h"

#include "base/arena.h"
#include "base/pair_table.h"
#include "engine/costs/counters.h"

// By function and address: the first of a chain.
static PairTable runs, spots;

static Bool has_instructions(const Run* run, const Instruction* instructions, UInt n_instructions)
{
   if (run->n_instructions != n_instructions)
      return False;
   for (UInt i = 0; i < n_instructions; i++) {
      const Instruction *a = &run->instructions[i], *b = &instructions[i];
      if (a->address != b->address || a->size != b->size ||
          VG_(memcmp)(a->ticks, b->ticks, sizeof a->ticks) != 0)
         return False;
   }
   return True;
}

Run* code_run(Function* function, const Instruction* instructions, UInt n_instructions)
{
   const void* address = (const void*)instructions[0].address;
   Run* last = NULL;
   for (Run* run = (Run*)pair_table_find(&runs, function, address); run;
        last = run, run = run->next_at_address)
      if (has_instructions(run, instructions, n_instructions))
         return run;

   Run* run = arena_allocate(sizeof(Run) + n_instructions * sizeof(Instruction), sizeof(UWord));
   if (last)
      last->next_at_address = run;
   else
      pair_table_add(&runs, (Pair){function, address, (UWord)run});
   run->function = function;
   run->slot = counters_new_slot();
   run->n_instructions = n_instructions;
   for (UInt i = 0; i < n_instructions; i++) {
      run->instructions[i] = instructions[i];
      run->instructions[i].position = position_of(instructions[i].address);
   }
   run->next_in_function = function->runs;
   function->runs = run;
   return run;
}

Spot* code_new_spot(Function* function, Position position)
{
   Spot* spot = arena_allocate(sizeof(Spot), 1 << SPOT_ALIGNMENT_BITS);
   tl_assert((Addr)spot >> USUAL_ADDRESS_BITS == 0);
   spot->function = function;
   spot->position = position;
   spot->next_in_function = function->spots;
   function->spots = spot;
   return spot;
}

Spot* code_spot(Placement place, Addr address, UInt size)
{
   Spot* last = NULL;
   for (Spot* spot = (Spot*)pair_table_find(&spots, place.function, (const void*)address); spot;
        last = spot, spot = spot->next_at_address)
      if (spot->function_range.start == place.range.start)
         return spot;

   Spot* spot = code_new_spot(place.function, position_of(address));
   if (last)
      last->next_at_address = spot;
   else
      pair_table_add(&spots, (Pair){place.function, (const void*)address, (UWord)spot});
   spot->address = address;
   spot->size = size;
   spot->function_range = place.range;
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
