// SPDX-License-Identifier: GPL-2.0-or-later
// A snippet is a few steps on the tool's own memory, for what is done in nearly every block.
//
// As IR, a test that rarely calls a helper is slow even when it does not: VEX sets up the
// arguments, spills every register that the helper might use, and jumps over the call. A snippet
// is written once, and becomes machine code where arch/host_code.h can make it, and IR elsewhere.
// VEX does not see what a snippet does, so IR must not use memory that a snippet writes.
#ifndef GCCOST_SNIPPET_H
#define GCCOST_SNIPPET_H

#include "arch/steps.h"

#include "libvex_ir.h"

void snippets_init(Bool prefers_ir);
void snippets_begin_block(void);

// The block's steps so far that will become machine code with no statements of their own.
UInt snippets_steps_outside_ir(void);

static inline Sum sum_of_pointer(const void* pointer)
{
   return (Sum){SLOT_ZERO, (Long)pointer};
}

// Steps go to the one snippet that is being made.
void snippet_step(StepKind kind, Slot slot, Sum sum);
void snippet_bits(Slot slot, Slot from, UInt shift, Long mask);
void snippet_increase(Sum address, Long amount);

// `kind` is one of those that leave.
void snippet_leave(StepKind kind, Slot slot, Sum address, Long amount, RareCall call);

// Adds that snippet to the block, and begins another. `input` is an atom, or NULL.
void snippet_emit(IRSB* block, IRExpr* input);

#endif
