// SPDX-License-Identifier: GPL-2.0-or-later
// What each major cycle scanned and freed, in the interval since the last dump.
#ifndef GCCOST_HEAP_CYCLES_H
#define GCCOST_HEAP_CYCLES_H

#include "base/support.h"

typedef struct {
   ULong count;
   ULong marked_words; // as Traits.marked
   ULong kept_words, freed_words;
} Cycles;

void cycles_add(Cycles one);
void cycles_zero(void);

// Cycles, in order. A long run adds up every two, then every four, and so on.
const XArray* cycles_all(void);

#endif
