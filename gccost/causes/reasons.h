// SPDX-License-Identifier: GPL-2.0-or-later
// Why collections happened, and what each reason cost.
#ifndef GCCOST_REASONS_H
#define GCCOST_REASONS_H

#include "engine/costs/cost.h"
#include "runtimes/described/description.h"

typedef struct {
   Collection kind; // or COLLECTION_NONE
   const HChar* text;
   ULong count;
   Work work;
} Reason;

// `text` must stay valid.
void reasons_add(Collection kind, const HChar* text, ULong count, Work work);

// Reason
const XArray* reasons_all(void);

void reasons_zero(void);

#endif
