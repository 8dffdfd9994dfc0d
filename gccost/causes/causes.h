// SPDX-License-Identifier: GPL-2.0-or-later
// Caused cost: the collector's work, divided among the sites that made it necessary.
// docs/method.md gives the model.
#ifndef GCCOST_CAUSES_H
#define GCCOST_CAUSES_H

#include "heap/census.h"
#include "runtimes/heap_events.h"

typedef struct {
   const Site* site;
   ULong allocated_words, promoted_words, major_words, died_young_words;
   ULong promoted_dead_words; // an estimate
   Bool knows_promoted_dead;
   Work caused;
   Life life;
   ULong by_cause[N_CAUSES]; // instructions
} SiteTotals;

typedef struct {
   const HChar* why_off; // NULL unless a runtime was found and cannot be followed
   Obstacle obstacle;    // if there is a `why_off`
   Bool has_lines;
   const HChar* why_no_lines; // NULL unless sites have begun without them
   Bool knows_deaths;
   XArray* sites; // SiteTotals; NULL if sites are off
} Causes;

// A site's totals since the process began. They never fall.
typedef struct {
   ULong allocated_words, promoted_words, caused_instructions;
} Lifetime;

void causes_init(void);

// Observers are told why the running thread has just done a collection, or a slice of one.
void causes_observe_reasons(void (*observer)(Collection kind, Reason reason));

// Until the end, words count as dead only once the collector has found them so.
Causes causes_gather(Bool may_trace, Bool is_at_end);

// As of the last gathering.
Lifetime causes_lifetime(UInt site);

// Both come before the engine's costs are zeroed. Objects and debts outlast zeroing.
void causes_zero(void);
void causes_forget(void);

#endif
