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

// A first level, with the last beneath it.
typedef struct {
   FirstLevel first;
   Cache last;
} Levels;

enum { USUAL_LINE_BITS = 6, USUAL_LINE = 1 << USUAL_LINE_BITS, ANY_WAYS = 0 };

static inline Bool hierarchy_is_usual(const FirstLevel* first, UInt n_ways)
{
   return first->shape.ways == n_ways && first->line_bits == USUAL_LINE_BITS &&
          hierarchy_last_level.line_bits == USUAL_LINE_BITS;
}

// A miss takes fewer instructions if the compiler knows the shapes. So `n_ways` is a
// constant: ANY_WAYS, or one with which the caches are usual.
ALWAYS_INLINE Levels hierarchy_levels(const FirstLevel* first, UInt n_ways)
{
   Levels levels = {*first, hierarchy_last_level};
   if (n_ways != ANY_WAYS) {
      levels.first.shape = (CacheShape){first->shape.size, n_ways, USUAL_LINE};
      levels.first.line_bits = levels.last.line_bits = USUAL_LINE_BITS;
   }
   return levels;
}

// `miss` is the first level's event.
ALWAYS_INLINE void hierarchy_simulate(Levels levels, Event miss, Addr address, UWord size,
                                      Instruction* instruction, Long now)
{
   // The set is seldom in the host's cache.
   __builtin_prefetch(cache_set(&levels.last, address >> levels.last.line_bits));
   if (first_level_misses(&levels.first, address, size, now))
      stack_count_miss(instruction, miss, cache_misses(&levels.last, address, size));
}

#endif
