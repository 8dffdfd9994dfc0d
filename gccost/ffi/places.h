// SPDX-License-Identifier: GPL-2.0-or-later
// A place is a point in the user's code with its call stack. It has the name and the line of the
// stub or the finaliser, even if the point is in a helper or a C library beneath that.
#ifndef GCCOST_PLACES_H
#define GCCOST_PLACES_H

#include "engine/stacks/edge.h"

#include "pub_tool_execontext.h"

enum { PLACE_PATH_LENGTH = 4 };

typedef struct Place {
   struct Place* next_in_table;
   UWord key;
   Addr innermost;               // outside the runtime and libc
   Addr path[PLACE_PATH_LENGTH]; // in the stub, and then in its nearest callers
   UWord path_hash;
   Function* function; // the stub; outside any, the innermost function that is the user's
   Position position;
   const Spot* caller;    // the user's call that led to the stub, or NULL
   ExeContext* calls;     // from `innermost` outward
   ExeContext* own_calls; // the same, as far as the stub
} Place;

// Whether they differ only beneath the stub.
Bool places_share_path(const Place* a, const Place* b);

// These two are as in StubListener.
const Place* place_now(const Edge* returned, const Instruction* instruction);
const Place* place_of_call(const Edge* edge);

// The place of `spot`, if that is in the function whose call has just ended, or else of its start.
const Place* place_in_returned(const Edge* returned, const Spot* spot);

#endif
