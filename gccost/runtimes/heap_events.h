// SPDX-License-Identifier: GPL-2.0-or-later
// What a runtime tells of allocation and collection, in terms that fit any generational collector.
// Each instruction of the collector is reported once for its cause, and once for its reason.
#ifndef GCCOST_HEAP_EVENTS_H
#define GCCOST_HEAP_EVENTS_H

#include "heap/sites.h"
#include "runtimes/described/description.h"

// The kind of a reason for work that is part of no collection.
#define COLLECTION_NONE N_COLLECTIONS

// How a site made work for the collector.
typedef enum {
   CAUSE_PROMOTION,
   CAUSE_MAJOR_ALLOCATION,
   CAUSE_PRESSURE,
   CAUSE_FINALISERS,
   CAUSE_PLAIN_ROOTS,
   CAUSE_GENERATIONAL_ROOTS,
   CAUSE_STACK,
   CAUSE_FORCED_MINOR,
   CAUSE_REMEMBERED_SET,
   CAUSE_EXPLICIT,
   CAUSE_ALLOCATION, // what it costs to fill and empty the minor heap at all
   N_CAUSES
} Cause;

// Blocks that were allocated while costs were not being counted are only in `copied`.
typedef struct {
   Site* site;
   ULong allocated, promoted, copied;
} YoungWords;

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
   void (*begin)(Bool has_lines);
   void (*give_up)(const HChar* why);

   // Causes. `young` holds YoungWords, and `forcer` may have no spot.
   void (*minor)(const XArray* young, Work work, Culprit forcer, Cause forcing);
   void (*major)(Work work, double cycles_per_word);
   void (*direct)(Culprit culprit, Cause cause, Work work);
   void (*finaliser)(Addr finaliser, Work work);
   void (*overhead)(Work work);

   // What is owed to the major collector, and its paying off.
   void (*major_allocation)(const Site* site, ULong words);
   void (*pressure)(const Site* site, double cycles);
   void (*cycles_ended)(ULong cycles);
   void (*finalisable)(const Site* site, Addr finaliser);

   // A NULL reason for major work stands for the runtime's pacing, and comes before cycles_ended.
   void (*reason)(Collection kind, const HChar* reason, ULong count, Work work);

   void (*sample)(Culprit culprit, ULong words, Bool reached_major_heap);
   void (*census)(const Census* census);
} HeapListener;

// NULL unless allocation sites are wanted.
extern const HeapListener* heap_listener;

// What the runtime does when asked. NULL unless it has begun to report.
typedef struct {
   // Reports whatever is outstanding, with a census that traces the heap if it may.
   void (*flush)(Bool may_trace);
   // Forgets every object that exists.
   void (*forget)(void);
   UWord (*heap_words)(void); // 0 if unknown
} HeapControl;

extern const HeapControl* heap_control;

#endif
