// SPDX-License-Identifier: GPL-2.0-or-later
// Live words by source over time, from the census at each major cycle and at exit.
#ifndef GCCOST_LIVES_H
#define GCCOST_LIVES_H

#include "runtimes/heap_events.h"

typedef struct {
   ULong peak;         // its own largest
   ULong at_heap_peak; // in the census with the most live words in all
   ULong dead_promoted, dead_direct;
   SourceCensus at_exit;
} Life;

typedef struct {
   UInt source;
   ULong words;
} LiveWords;

typedef struct {
   ULong cycle; // from 1; 0 for the census at exit
   ULong instructions, heap_words, live_words;
   XArray* sources; // LiveWords, for each with at least a thousandth of the live words
} HeapPoint;

void lives_init(void);
void lives_zero(void);
void lives_add_census(const Census* census);

// Whether any census, and the one at exit, found what was live.
Bool lives_are_known(void);
Bool lives_are_known_at_exit(void);

// With the census at exit counted in.
Life lives_of(UInt source);

// HeapPoint. A long run keeps every second cycle, then every fourth, and so on.
const XArray* lives_history(void);

// NULL if it is unknown.
const HeapPoint* lives_exit_point(void);

#endif
