// SPDX-License-Identifier: GPL-2.0-or-later
// The code that feeds the data cache.
//
// Consecutive accesses that lie within a line's length of each other, such as those to a stack
// frame or a new block, share one test. They are simulated together, at the first of them.
#ifndef GCCOST_ACCESSES_H
#define GCCOST_ACCESSES_H

#include "engine/translate/instrument.h"

// An access is cut to `widest` bytes.
void accesses_init(UInt widest);

// A run's accesses are first all planned, and then all emitted, in the same order.
void accesses_begin_run(void);
void accesses_plan(const IRSB* block, Instruction* instruction, const Access* access);
void accesses_emit_next(IRSB* block);

#endif
