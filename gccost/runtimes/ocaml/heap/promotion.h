// SPDX-License-Identifier: GPL-2.0-or-later
// Lets a trace start while a minor collection is half way through copying blocks.
#ifndef GCCOST_OCAML_PROMOTION_H
#define GCCOST_OCAML_PROMOTION_H

#include "engine/costs/code.h"

void ocaml_promotion_init(void);

// Whether any thread is within a minor collection or a compaction, so that the roots may lead to
// blocks that are half moved.
Bool ocaml_is_moving_blocks(void);

// If so, a function that `ocaml_copies_blocks` may hold the only copy of a value.
Bool ocaml_is_promoting(ThreadId tid);
Bool ocaml_copies_blocks(const Function* function);

// The blocks that have been copied so far count as roots, since the collector has found them live.
// Call it before anything is marked: it marks each copy that may be unfinished, so that the trace
// will not scan it, and visits the true fields instead.
void ocaml_visit_promoted(void (*visit)(Range maybe_values));

#endif
