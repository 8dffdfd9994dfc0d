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

// For the start of a first-level miss, since the set is seldom in the host's cache.
ALWAYS_INLINE void hierarchy_prefetch_set(Addr address)
{
   __builtin_prefetch(cache_set(&hierarchy_last_level, address >> hierarchy_last_level.line_bits));
}

// `miss` is the first level's event.
ALWAYS_INLINE void hierarchy_count_miss(Instruction* instruction, Event miss, Addr address,
                                        UWord size)
{
   stack_count_miss(instruction, miss, cache_misses(&hierarchy_last_level, address, size));
}

#endif
