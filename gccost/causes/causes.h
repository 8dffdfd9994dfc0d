// SPDX-License-Identifier: GPL-2.0-or-later
// Caused cost: the collector's work, divided among the sources that made it necessary.
// docs/causes.md gives the model.
#ifndef GCCOST_CAUSES_H
#define GCCOST_CAUSES_H

#include "causes/lives.h"

typedef struct {
   const Source* source;
   ULong allocated_words, promoted_words, major_words;
   Work caused;
   Life life;
   ULong by_cause[N_CAUSES]; // instructions
} SourceTotals;

typedef struct {
   const HChar* why_off; // NULL unless a runtime was found and cannot be followed
   Bool has_lines;
   XArray* sources; // SourceTotals; NULL if sites are off
} Causes;

void causes_init(void);

// Also brings the engine's caused costs up to date, so it comes before a snapshot.
Causes causes_gather(Bool may_trace);

// Comes before the engine's costs are zeroed.
void causes_zero(void);

#endif
