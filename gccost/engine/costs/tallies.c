// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/tallies.h"

#include "base/arena.h"

typedef struct Tally {
   struct Tally* next;
   UInt owner;
   ULong events[N_EVENTS];
} Tally;

static ULong* events_of(Instruction* instruction, UInt owner)
{
   for (Tally* tally = instruction->tallies; tally; tally = tally->next)
      if (LIKELY(tally->owner == owner))
         return tally->events;
   Tally* tally = arena_allocate(sizeof(Tally), sizeof(UWord));
   *tally = (Tally){instruction->tallies, owner};
   instruction->tallies = tally;
   return tally->events;
}

void tallies_count_event(Instruction* instruction, Event event)
{
   events_of(instruction, tallies_owner(counters.role, counters.lane))[event]++;
}

static void add_latest(ULong* events, const Instruction* instruction)
{
   for (UInt i = 0; i < L1_TO_LL_MISS; i++) {
      events[EVENT_I1MR + i] += instruction->latest_misses[i] / LATEST_MISS;
      events[EVENT_ILMR + i] += instruction->latest_misses[i] % LATEST_MISS;
   }
}

static void clear_latest(Instruction* instruction)
{
   for (UInt i = 0; i < L1_TO_LL_MISS; i++)
      instruction->latest_misses[i] = 0;
}

void tallies_make_room(Instruction* instruction)
{
   const UInt* latest = instruction->latest_misses;
   if (latest[0] | latest[1] | latest[2])
      add_latest(events_of(instruction, instruction->latest_owner), instruction);
   clear_latest(instruction);
   instruction->latest_owner = tallies_owner(counters.role, counters.lane);
}

void tallies_add_to(Cost* cost, const Instruction* instruction, Role role, UInt lane)
{
   UInt owner = tallies_owner(role, lane);
   Tally sum = {NULL};
   for (const Tally* tally = instruction->tallies; tally; tally = tally->next)
      if (tally->owner == owner)
         sum = *tally;
   if (instruction->latest_owner == owner)
      add_latest(sum.events, instruction);
   for (Event event = 0; event < N_EVENTS; event++)
      if (sum.events[event] > 0)
         cost_add_event(cost, role, event, sum.events[event]);
}

static Bool is_in_lane(UInt owner, UInt lane)
{
   return owner - tallies_owner(0, lane) < N_ROLES;
}

static void zero_instruction(Instruction* instruction, UInt lane)
{
   if (is_in_lane(instruction->latest_owner, lane))
      clear_latest(instruction);
   for (Tally* tally = instruction->tallies; tally; tally = tally->next)
      if (is_in_lane(tally->owner, lane))
         VG_(memset)(tally->events, 0, sizeof tally->events);
}

void tallies_zero(UInt lane)
{
   for (UInt id = 0; id < function_count(); id++)
      for (Run* run = function_with_id(id)->runs; run; run = run->next_in_function)
         for (UInt i = 0; i < run->n_instructions; i++)
            zero_instruction(&run->instructions[i], lane);
}
