// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/tallies.h"

#include "base/arena.h"

EventQueue event_queue;

static Tally* tally_for(Instruction* instruction, Role role)
{
   for (Tally* tally = instruction->tallies; tally; tally = tally->next)
      if (LIKELY(tally->role == role && tally->lane == counters.lane))
         return tally;
   Tally* tally = arena_allocate(sizeof(Tally), sizeof(UWord));
   *tally = (Tally){instruction->tallies, role, counters.lane};
   return instruction->tallies = tally;
}

void tallies_settle(void)
{
   const QueuedEvent *first = event_queue.events + event_queue.first,
                     *end = event_queue.events + event_queue.end;
   for (const QueuedEvent* queued = first; queued != end; queued++) {
      Addr tally = (Addr)queued->instruction->tallies;
      __builtin_prefetch((const void*)tally);
      __builtin_prefetch(
         (const void*)(tally + offsetof(Tally, events[queued->event + L1_TO_LL_MISS])));
   }
   for (const QueuedEvent* queued = first; queued != end; queued++) {
      ULong* events = tally_for(queued->instruction, queued->role)->events;
      events[queued->event]++;
      events[queued->event + L1_TO_LL_MISS] += queued->misses_last_level;
   }
   event_queue.first = event_queue.end %= QUEUED_EVENTS;
}

void tallies_zero(UInt lane)
{
   tallies_settle();
   for (UInt id = 0; id < function_count(); id++)
      for (const Run* run = function_with_id(id)->runs; run; run = run->next_in_function)
         for (UInt i = 0; i < run->n_instructions; i++)
            for (Tally* tally = run->instructions[i].tallies; tally; tally = tally->next)
               if (tally->lane == lane)
                  VG_(memset)(tally->events, 0, sizeof tally->events);
}
