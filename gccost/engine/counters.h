// SPDX-License-Identifier: GPL-2.0-or-later
// The counters that generated code increments, and the running total of everything.
//
// Each role has a plane of counters with one slot for each run of instructions. Generated code
// indexes whichever plane is current, so changing role is changing a pointer. A plane's first
// N_TICKS slots count Ir, Dr and Dw since the program began, and move with the role.
#ifndef GCCOST_COUNTERS_H
#define GCCOST_COUNTERS_H

#include "engine/cost.h"

typedef struct {
   ULong* plane;
   Role role;
   ULong* planes[N_ROLES];
   ULong folded_ticks[N_TICKS]; // the ticks that `total` already holds
   Cost total;
} Counters;

extern Counters counters;

void counters_init(void);

// Only for use while translating, since the planes may move.
UInt counters_new_slot(void);

void counters_zero(void);

// Instructions since the program began. Zeroing leaves it alone, so it serves as a clock.
ALWAYS_INLINE ULong counters_clock(void)
{
   return counters.plane[EVENT_IR];
}

// All cost since the counters were last zeroed.
ALWAYS_INLINE const Cost* counters_total(void)
{
#pragma GCC unroll 4
   for (Event tick = 0; tick < N_TICKS; tick++) {
      ULong now = counters.plane[tick];
      cost_add_event(&counters.total, counters.role, tick, now - counters.folded_ticks[tick]);
      counters.folded_ticks[tick] = now;
   }
   return &counters.total;
}

// Unless both roles are parts of the mutator, counters_total must come first.
ALWAYS_INLINE void counters_set_role(Role role, UInt n_ticks)
{
   ULong* plane = counters.planes[role];
#pragma GCC unroll 4
   for (Event tick = 0; tick < n_ticks; tick++)
      plane[tick] = *(volatile ULong*)&counters.plane[tick]; // a wider load would stall
   counters.plane = plane;
   counters.role = role;
}

#endif
