// SPDX-License-Identifier: GPL-2.0-or-later
// The instruction cache, which is modelled as in cache.h but called only when it misses.
//
// Generated code knows its own lines. It writes the time beside each as it runs, and checks that
// the line is present. A miss evicts the line of its set with the oldest time.
#ifndef GCCOST_FETCHES_H
#define GCCOST_FETCHES_H

#include "engine/cache.h"
#include "engine/code.h"

#include "libvex_ir.h"

void fetches_init(CacheShape shape);
void fetches_empty_cache(void);

// At the start of a run. `now` never falls, and differs from run to run.
void fetches_emit_times(IRSB* block, const Run* run, IRExpr* now);

// `previous` is the instruction before it in the block, or NULL.
void fetches_emit_check(IRSB* block, Instruction* instruction, const Instruction* previous);

#endif
