// SPDX-License-Identifier: GPL-2.0-or-later
// Live words by site over time, from the census at each major cycle, and from the latest flush:
// the end of the run, or a dump.
#ifndef GCCOST_HEAP_CENSUS_H
#define GCCOST_HEAP_CENSUS_H

#include "heap/sites.h"

// One site's words. The dead are those found since the last cycle's census.
typedef struct {
   ULong live, dead_promoted, dead_direct;
   ULong young, dead_young; // at a flush only: what the minor heap holds
} SiteCensus;

typedef struct {
   Bool is_at_flush;
   Bool knows_live;  // if not, only `young` is filled
   ULong heap_words; // 0 if unknown
   XArray* sites;    // SiteCensus, by id
} Census;

typedef struct {
   ULong peak;         // its own largest
   ULong at_heap_peak; // in the census with the most live words in all
   ULong dead_promoted, dead_direct;
   SiteCensus at_flush;
} Life;

typedef struct {
   UInt site;
   ULong words;
} LiveWords;

typedef struct {
   ULong cycle; // from 1; 0 for the census at a flush
   ULong instructions, heap_words, live_words;
   XArray* sites; // LiveWords, for each with at least a thousandth of the live words
} HeapPoint;

void census_init(void);
void census_zero(void);
void census_add(const Census* census);

// Whether any census, and the one at the flush, found what was live.
Bool census_knows_live(void);
Bool census_knows_live_at_flush(void);

// What the flush found dead counts only at the end, since a later cycle would find it again.
Life census_life_of(UInt site, Bool is_at_end);

// HeapPoint. A long run keeps every second cycle, then every fourth, and so on.
const XArray* census_history(void);

// NULL if it is unknown.
const HeapPoint* census_flush_point(void);

#endif
