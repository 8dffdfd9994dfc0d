// SPDX-License-Identifier: GPL-2.0-or-later
// The simulated caches, I1 and D1 over a shared LL. fetches.h and accesses.h feed them.
#ifndef GCCOST_HIERARCHY_H
#define GCCOST_HIERARCHY_H

#include "engine/cache/first_level.h"
#include "engine/stacks/stack.h"

typedef enum { CACHE_I1, CACHE_D1, CACHE_LL, N_CACHES } CacheLevel;

// A shape of size 0 stands for the host's own cache.
void hierarchy_init(const CacheShape wanted[N_CACHES]);

void hierarchy_empty(void);

const HChar* hierarchy_name(CacheLevel level);
CacheShape hierarchy_shape(CacheLevel level);

extern Cache hierarchy_last_level;

// `miss` is the first level's event.
ALWAYS_INLINE void hierarchy_simulate(const FirstLevel* first, const Cache* last, Event miss,
                                      Addr address, UWord size, Instruction* instruction, Long now)
{
   __builtin_prefetch(cache_set(last, address >> last->line_bits)); // seldom in the host's cache
   if (first_level_misses(first, address, size, now))
      stack_count_miss(instruction, miss, cache_misses(last, address, size));
}

enum { USUAL_LINE_BITS = 6, USUAL_LINE = 1 << USUAL_LINE_BITS };

static inline Bool hierarchy_is_usual(const FirstLevel* first, UInt n_ways)
{
   return first->shape.ways == n_ways && first->line_bits == USUAL_LINE_BITS &&
          hierarchy_last_level.line_bits == USUAL_LINE_BITS;
}

ALWAYS_INLINE Bool hierarchy_spans_usual_lines(Addr address, UWord size)
{
   return address % USUAL_LINE + size > USUAL_LINE;
}

// The same in half as many instructions, for a constant `n_ways` with which the caches are usual,
// and an access within one line.
ALWAYS_INLINE void hierarchy_simulate_usual(const FirstLevel* cache, UInt n_ways, Event miss,
                                            Addr address, Instruction* instruction, Long now)
{
   FirstLevel first = *cache;
   Cache last = hierarchy_last_level;
   first.shape = (CacheShape){first.shape.size, n_ways, USUAL_LINE};
   first.line_bits = last.line_bits = USUAL_LINE_BITS;
   hierarchy_simulate(&first, &last, miss, address, 1, instruction, now);
}

#endif
