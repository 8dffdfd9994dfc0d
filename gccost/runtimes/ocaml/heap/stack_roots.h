// SPDX-License-Identifier: GPL-2.0-or-later
// The roots on stacks. Frames are exact at a call, by the frame table; a frame that was stopped
// anywhere else is scanned conservatively.
#ifndef GCCOST_OCAML_STACK_ROOTS_H
#define GCCOST_OCAML_STACK_ROOTS_H

#include "engine/costs/code.h"

typedef struct {
   void (*value)(UWord value);
   void (*maybe_values)(Range range); // readable words, of which any may be a value
   void (*c_words)(Range range);      // readable words, of which any may point to C memory
   void (*frame)(Spot* spot); // what follows is held by the frame that made this call of the user's
   void (*fiber)(UWord key);
} StackVisitor;

void ocaml_stack_roots_init(void);

// `is_at_safe_point` if the running thread has just returned from the collector or from a stub.
void ocaml_visit_stacks(const StackVisitor* visitor, Bool is_at_safe_point);

// A continuation's fibers.
void ocaml_visit_fibers(UWord innermost, const StackVisitor* visitor);

#endif
