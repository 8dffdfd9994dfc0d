// SPDX-License-Identifier: GPL-2.0-or-later
// Each instruction's events that depend on data: cache misses, and accesses under a mask.
//
// Most instructions only ever run in one role. So an instruction has room for its latest misses in
// one role and lane, where counting one reads no other memory. They move to a tally when a count is
// full, or when the instruction misses in another role or lane.
#ifndef GCCOST_TALLIES_H
#define GCCOST_TALLIES_H

#include "engine/costs/code.h"
#include "engine/costs/counters.h"

// A count of first-level misses is in the high half, so that it carries when it is full. The low
// half has those that missed the last level too.
enum { LATEST_MISS = 1 << 16 };

ALWAYS_INLINE UInt tallies_owner(Role role, UInt lane)
{
   return lane << 8 | role;
}

// In the current role and lane.
void tallies_count_event(Instruction* instruction, Event event);

// `miss` is the first level's event. Returns False, and counts nothing, if there is no room.
ALWAYS_INLINE Bool tallies_count_miss(Instruction* instruction, Event miss, Bool misses_last_level)
{
   UInt *latest = &instruction->latest_misses[miss - EVENT_I1MR], sum;
   if (instruction->latest_owner != tallies_owner(counters.role, counters.lane) ||
       __builtin_add_overflow(*latest, LATEST_MISS + misses_last_level, &sum))
      return False;
   *latest = sum;
   return True;
}

// Makes room for misses in the current role and lane.
void tallies_make_room(Instruction* instruction);

// Adds the instruction's events in that role and lane.
void tallies_add_to(Cost* cost, const Instruction* instruction, Role role, UInt lane);

void tallies_zero(UInt lane);

#endif
