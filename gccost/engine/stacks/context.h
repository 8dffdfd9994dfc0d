// SPDX-License-Identifier: GPL-2.0-or-later
// Interned call stacks, for adding cost to code after it has run.
//
// A context holds only outermost frames, the ones that carry inclusive cost. Recursion therefore
// makes no new contexts, and what is charged stays within 100% for every function.
#ifndef GCCOST_CONTEXT_H
#define GCCOST_CONTEXT_H

#include "engine/stacks/edge.h"

typedef struct Context {
   struct Context* next_in_table;
   UWord key;
   const struct Context* caller; // NULL at the root
   Edge* edge;
} Context;

// Equal stacks give the same pointer. The time taken follows the frames opened since the last call.
const Context* context_current(void);

// Adds the late columns of a cost to the spot's line, and to every edge in the context. Arithmetic
// wraps, so a difference from an earlier charge may be negative.
void context_charge(const Context* context, Spot* spot, const Cost* cost);

#endif
