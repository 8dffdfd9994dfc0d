// SPDX-License-Identifier: GPL-2.0-or-later
// A place is a point in the user's code with its call stack. Places whose four innermost calls
// agree are one, as in Valgrind's own folding of errors.
#ifndef GCCOST_PLACES_H
#define GCCOST_PLACES_H

#include "engine/stacks/edge.h"

#include "pub_tool_execontext.h"

enum { PLACE_KEY_DEPTH = 4 };

typedef struct Place {
   struct Place* next_in_table;
   UWord key;
   Addr key_addresses[PLACE_KEY_DEPTH];
   Function* function; // the innermost that is the user's
   Position position;
   ExeContext* calls;
} Place;

// As StubListener's `place`.
const Place* place_now(const Edge* returned, const Instruction* instruction);

#endif
