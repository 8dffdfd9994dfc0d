// SPDX-License-Identifier: GPL-2.0-or-later
// Which function made each object in the nursery. Objects lie in the order of their allocation, so
// it is enough to mark where one function's stretch ends and another's begins.
//
// A site is a function and a shape, as in "build_0 [4 bytes, 2 pointers]".
#ifndef GCCOST_MLTON_NURSERY_H
#define GCCOST_MLTON_NURSERY_H

#include "runtimes/mlton/spaces.h"
#include "runtimes/survivors/survivors.h"

// Call it before any ML code is translated.
void mlton_nursery_init(void);

typedef struct {
   MltonObject object;
   Site* site;
   Moment born;
   Bool is_counted;
   Sampled sampled;
} YoungObject;

// Visits the objects of the nursery, which ends at `end`. They may have been copied or marked.
// Returns False at anything that is no object.
Bool mlton_nursery_visit(Addr end, void (*visit)(const YoungObject* young));

// The nursery is empty, and will be filled from here.
void mlton_nursery_restart(Addr start);

// Where ML code has got to, at least.
Addr mlton_nursery_end(void);

// Stands for the objects of one type that a function makes.
Spot* mlton_spot_for(Function* function, UInt type);

// The function that was last seen to allocate, or to call the runtime for that.
Function* mlton_allocating_function(void);

#endif
