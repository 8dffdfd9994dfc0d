// SPDX-License-Identifier: GPL-2.0-or-later
// The simulated caches, I1 and D1 over a shared LL, and the code that feeds them.
#ifndef GCCOST_HIERARCHY_H
#define GCCOST_HIERARCHY_H

#include "engine/cache.h"
#include "engine/instrument.h"

typedef enum { CACHE_I1, CACHE_D1, CACHE_LL, N_CACHES } CacheLevel;

// Size divided by ways, for I1 and D1.
enum { MAX_L1_WAY_SIZE = 8 << 20 };

// A shape of size 0 stands for the host's own cache.
void hierarchy_init(const CacheShape wanted[N_CACHES]);

void hierarchy_empty(void);

const HChar* hierarchy_name(CacheLevel level);
CacheShape hierarchy_shape(CacheLevel level);

// `previous` is the instruction before it in the block, or NULL.
void hierarchy_emit_fetch(IRSB* block, Instruction* instruction, const Instruction* previous);
void hierarchy_emit_access(IRSB* block, Instruction* instruction, const Access* access);

#endif
