// SPDX-License-Identifier: GPL-2.0-or-later
// The pauses of a run, in bounded memory.
//
// When too many have been kept, the history keeps the longest, and a sample of half the
// others; then of a quarter, and so on. Totals, and a histogram of lengths, still cover them all.
#ifndef GCCOST_HISTORY_H
#define GCCOST_HISTORY_H

#include "engine/costs/role.h"
#include "runtimes/collection.h"

enum { MAX_SPANS_KEPT = 20000, MAX_SPANS_IN_PAUSE = 32, LONGEST_PAUSES_KEPT = 250 };

// The kinds of span are those of Collection, and these.
enum { SPAN_OTHER = N_COLLECTIONS, N_SPAN_KINDS };

// One collection, or one slice of one.
typedef struct {
   UInt kind;
   Role phase;   // the one that took longest
   ULong start;  // by counters_clock
   ULong length; // the thread's own instructions
   Reason reason;
   ULong heap_words; // at its end; 0 if unknown
} Span;

// Spans with none of the program between them.
typedef struct {
   ULong number, length;
   ThreadId thread;
   UInt n_spans;
   Span spans[];
} Pause;

// Lengths that agree in their first 8 bits share a bucket.
enum { BUCKET_BITS = 7, N_BUCKETS = (65 - BUCKET_BITS) << BUCKET_BITS };

typedef struct {
   XArray* kept; // Pause*, in the order that they ended
   ULong n_pauses;
   struct {
      ULong spans, instructions;
   } totals[N_SPAN_KINDS];
   ULong buckets[N_BUCKETS];

   UWord n_spans_kept;
   ULong stride, long_length;
} History;

void history_init(History* history);
void history_release(History* history);

void history_add(History* history, ThreadId thread, const Span* spans, UInt n_spans);

// Drops the pauses that were kept for their length, and have been outdone since.
void history_thin(History* history);

// The middle of a bucket.
ULong history_bucket_length(UInt bucket);

#endif
