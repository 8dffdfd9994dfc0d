// SPDX-License-Identifier: GPL-2.0-or-later
// For each stub: its calls, and the C memory that it hands to managed code.
//
// An *object* is a managed value with the C blocks that it owns. It is freed once they all are.
#ifndef GCCOST_STUBS_H
#define GCCOST_STUBS_H

#include "engine/function.h"

typedef struct {
   const Function* function;
   ULong calls, objects, freed;
   ULong owned_bytes; // the sum of each object's largest size
   ULong declared_bytes;
   Bool declares_ratio; // for any of its objects, which makes declared_bytes meaningless
} StubTotals;

void stubs_init(void);

// A new array of StubTotals, or NULL if foreign calls are not audited.
XArray* stubs_totals(void);

void stubs_zero(void);

#endif
