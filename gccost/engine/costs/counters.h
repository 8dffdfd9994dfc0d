// SPDX-License-Identifier: GPL-2.0-or-later
// The counters that generated code increments, and the running total of everything.
//
// Each role has a plane of counters with one slot for each run of instructions. Generated code
// indexes whichever plane is current, so changing role is changing a pointer. The *ticks* count
// Ir, Dr and Dw since the program began, in all roles together.
//
// A set of planes is a lane. All threads share lane 0, unless they are kept apart (partition.h).
#ifndef GCCOST_COUNTERS_H
#define GCCOST_COUNTERS_H

#include "engine/costs/misses.h"

typedef struct {
   ULong* plane;
   ULong* ticks; // by Event. They may be moved (arch/amd64/near_ticks.h)
   Role role;
   UInt lane;
   UWord counting; // all ones, or 0 while nothing is to be counted (switches.h)
   ULong uncounted_instructions;
   Misses misses;
   ULong* planes[N_ROLES]; // of the lane
   // What `total` already holds.
   ULong folded_ticks[N_TICKS];
   Misses folded_misses;
   Cost total;
} Counters;

extern Counters counters;

void counters_init(void);

// Only for use while translating, since the planes may move.
UInt counters_new_slot(void);

void counters_set_lane(UInt lane);

// The executions of each run, by role. Valid until the next zeroing or translation.
ULong* const* counters_in_lane(UInt lane);

// Leaves the ticks and the total alone, since only their differences are used.
void counters_zero_lane(UInt lane);

// The instructions that have been counted.
ALWAYS_INLINE ULong counters_counted(void)
{
   return counters.ticks[EVENT_IR];
}

// All instructions since the program began.
ALWAYS_INLINE ULong counters_clock(void)
{
   return counters_counted() + counters.uncounted_instructions;
}

ALWAYS_INLINE const Cost* counters_total(void)
{
#pragma GCC unroll 4
   for (Event tick = 0; tick < N_TICKS; tick++) {
      ULong now = counters.ticks[tick];
      cost_add_event(&counters.total, counters.role, tick, now - counters.folded_ticks[tick]);
      counters.folded_ticks[tick] = now;
   }
   Misses fresh = counters.misses - counters.folded_misses;
   if (!misses_are_none(fresh))
      cost_add_misses(&counters.total, counters.role, fresh);
   counters.folded_misses = counters.misses;
   return &counters.total;
}

// Unless both roles are parts of the mutator, counters_total must come first.
ALWAYS_INLINE void counters_set_role(Role role)
{
   counters.plane = counters.planes[role];
   counters.role = role;
}

#endif
