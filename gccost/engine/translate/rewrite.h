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

// VEX leaves out of a block the writes to registers that only a hook would see. Returns NULL if
// this block has them all, and otherwise a stand-in that has it translated again with them.
IRSB* rewrite_demand_registers(const IRSB* block);

// From now on, blocks are translated so that the program can go on after any access faults.
void rewrite_keep_registers_at_accesses(void);

#endif
