// SPDX-License-Identifier: GPL-2.0-or-later
// Changes to a block before it is instrumented, for hooks that change the role within a function.
//
// A run of instructions is counted in one role (counters.h), so such a hook must come between runs:
// just before an exit, or at the end of the block.
#ifndef GCCOST_REWRITE_H
#define GCCOST_REWRITE_H

#include "engine/symbols/function.h"
#include "engine/translate/ir.h"

// Returns the block, changed or not, or a new one. `place` is that of its first instruction.
typedef IRSB* (*Rewriter)(IRSB* block, Placement place);

void rewrite_add(Rewriter rewriter);
IRSB* rewrite_block(IRSB* block);

// Ends the run, with an exit that is never taken. The instruction at `next` follows.
void rewrite_end_run(IRSB* block, Addr next);

#endif
