// SPDX-License-Identifier: GPL-2.0-or-later
// Interned call stacks, for adding cost to code after it has run, and for call paths.
//
// A context has each function's outermost frame, the one that carries inclusive cost. So recursion
// makes few contexts, and what is charged stays within 100% for every function.
//
// Of the frames in between, which re-enter a function, it has only the calls that a reader would
// miss. In `f > Lwt.bind > g > Lwt.bind > Lwt.wait` the second call of Lwt.bind is such a frame,
// and is kept, since it alone has the line in `g` for which Lwt.wait runs.
#ifndef GCCOST_CONTEXT_H
#define GCCOST_CONTEXT_H

#include "engine/stacks/edge.h"

typedef struct Context {
   const struct Context* caller; // NULL at the root
   Edge* edge;
   Bool is_reentry;
} Context;

// Equal stacks give the same pointer. The time taken follows the frames opened since the last call.
const Context* context_current(void);
// The same, less the innermost calls for which `is_left_out` holds.
const Context* context_without(Bool (*is_left_out)(const Edge* edge));
// For a stack that the engine does not follow, such as an interpreter's.
const Context* context_with_call(const Context* caller, Edge* edge, Bool is_reentry);
UWord context_count(void);

// Adds the late columns of a cost to the spot's line, and to the context's outermost frames.
// Arithmetic wraps, so a difference from an earlier charge may be negative.
void context_charge(const Context* context, Spot* spot, const Cost* cost);

#endif
