// SPDX-License-Identifier: GPL-2.0-or-later
// Why collections happened, and what each reason cost.
#ifndef GCCOST_REASONS_H
#define GCCOST_REASONS_H

#include "engine/costs/cost.h"
#include "runtimes/collection.h"

typedef struct {
   Collection kind; // or COLLECTION_NONE
   Reason reason;
   ULong count;
   Work work;
} ReasonTotals;

void reasons_add(Collection kind, Reason reason, ULong count, Work work);

// ReasonTotals, in the order that they first came up.
const XArray* reasons_all(void);

void reasons_zero(void);

#endif
