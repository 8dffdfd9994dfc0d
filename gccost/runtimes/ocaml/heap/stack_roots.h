// SPDX-License-Identifier: GPL-2.0-or-later
// The roots on stacks. Frames are exact at a call, by the frame table; a frame that was stopped
// anywhere else is scanned conservatively.
#ifndef GCCOST_OCAML_STACK_ROOTS_H
#define GCCOST_OCAML_STACK_ROOTS_H

#include "base/support.h"

typedef struct {
   void (*value)(UWord value);
   void (*maybe_values)(Range range); // readable words, of which any may be a value
   void (*c_words)(Range range);      // readable words, of which any may point to C memory
} StackVisitor;

void ocaml_stack_roots_init(void);

// Returns False if a thread is collecting. The roots have then been visited all the same, but may
// lead to blocks that are being promoted (promotion.h) or compacted.
Bool ocaml_visit_stacks(const StackVisitor* visitor);

// The variables that CAMLparam and CAMLlocal have declared in a readable part of a stack.
void ocaml_visit_local_roots(Range frames, void (*visit)(Range values));

// A continuation's fibers.
void ocaml_visit_fibers(UWord innermost, const StackVisitor* visitor);

#endif
