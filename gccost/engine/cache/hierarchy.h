// SPDX-License-Identifier: GPL-2.0-or-later
// The simulated caches, I1 and D1 over a shared LL. fetches.h and accesses.h feed them.
#ifndef GCCOST_HIERARCHY_H
#define GCCOST_HIERARCHY_H

#include "engine/cache/first_level.h"

typedef enum { CACHE_I1, CACHE_D1, CACHE_LL, N_CACHES } CacheLevel;

// A shape of size 0 stands for the host's own cache.
void hierarchy_init(const CacheShape wanted[N_CACHES]);

void hierarchy_empty(void);

const HChar* hierarchy_name(CacheLevel level);
CacheShape hierarchy_shape(CacheLevel level);

extern FirstLevel hierarchy_instructions, hierarchy_data;
extern Cache hierarchy_last_level;

#endif
