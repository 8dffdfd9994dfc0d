// SPDX-License-Identifier: GPL-2.0-or-later
// The six counts of cache misses in one vector, so that a frame takes them all in one addition.
//
// Each level has a word of three fields. A running count may wrap round, since only differences are
// unpacked, and those are spilled (stack.h) before they can outgrow a field.
#ifndef GCCOST_MISSES_H
#define GCCOST_MISSES_H

#include "engine/costs/cost.h"

typedef ULong Misses __attribute__((vector_size(16)));

enum { MISS_FIELD_BITS = 21, MOST_PACKED_MISSES = (1 << MISS_FIELD_BITS) - 1 };

// `miss` is the first level's event.
ALWAYS_INLINE Misses misses_one(Event miss, Bool misses_last_level)
{
   enum { B = MISS_FIELD_BITS };
   static const Misses ones[][2] = {{{1}, {1, 1}},
                                    {{1UL << B}, {1UL << B, 1UL << B}},
                                    {{1UL << 2 * B}, {1UL << 2 * B, 1UL << 2 * B}}};
   return ones[miss - EVENT_I1MR][misses_last_level];
}

ALWAYS_INLINE Bool misses_are_none(Misses misses)
{
   return (misses[0] | misses[1]) == 0;
}

ALWAYS_INLINE void cost_add_misses(Cost* cost, Role role, Misses misses)
{
#pragma GCC unroll 6
   for (UInt i = 0; i < 2 * L1_TO_LL_MISS; i++)
      cost_add_event(cost, role, EVENT_I1MR + i,
                     misses[i / L1_TO_LL_MISS] >> i % L1_TO_LL_MISS * MISS_FIELD_BITS &
                        MOST_PACKED_MISSES);
}

#endif
