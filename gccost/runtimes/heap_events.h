// SPDX-License-Identifier: GPL-2.0-or-later
// What a runtime tells of allocation and collection, in terms that fit any generational collector.
// Each instruction of the collector is reported once for its cause, and once for its reason.
#ifndef GCCOST_HEAP_EVENTS_H
#define GCCOST_HEAP_EVENTS_H

#include "heap/sites.h"
#include "runtimes/collection.h"

// Why sites can be off although they are wanted.
typedef enum {
   OBSTACLE_UNKNOWN_LAYOUT,  // the tool cannot read this runtime's heap
   OBSTACLE_UNEXPECTED_HEAP, // it could, until it found something that is no block
   OBSTACLE_OTHER_COLLECTOR, // some of the GC's cost is not this runtime's
   N_OBSTACLES
} Obstacle;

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

typedef struct {
   // Both texts are for people, and must stay valid. The first is NULL if sites have lines.
   void (*begin)(const HChar* why_no_lines);
   void (*give_up)(Obstacle obstacle, const HChar* why);

   // Causes. `young` holds YoungWords, and `forcer` may have no spot.
   void (*minor)(const XArray* young, Work work, Culprit forcer, Cause forcing);
   void (*major)(Work work, double cycles_per_word);
   void (*direct)(Culprit culprit, Cause cause, Work work);
   void (*shared)(const Site* site, Cause cause, Work work); // its part, by the runtime's own rule
   void (*finaliser)(Addr finaliser, Work work);
   void (*overhead)(Work work);

   // What is owed to the major collector, and its paying off.
   void (*major_allocation)(const Site* site, ULong words);
   void (*pressure)(const Site* site, double cycles);
   void (*dependence)(const Site* site, double cycles); // pressure that is reckoned apart
   void (*cycles_ended)(ULong cycles);
   void (*finalisable)(const Site* site, Addr finaliser);

   // Major work of unknown reason is the runtime's own pacing, which the ledger then explains.
   // It is reported before cycles_ended.
   void (*reason)(Collection kind, Reason reason, ULong count, Work work);
} HeapListener;

// NULL unless allocation sites are wanted.
extern const HeapListener* heap_listener;

typedef enum { PAGE_OTHER, PAGE_MAJOR_HEAP, PAGE_MINOR_HEAP } PageUse;

// What the runtime does when asked. NULL unless it has begun to report.
typedef struct {
   // Reports whatever is outstanding, and calls survey_at_flush.
   void (*flush)(Bool may_trace);
   // In a forked child: forgets the blocks in the minor heaps.
   void (*forget)(void);
   UWord (*heap_words)(void);         // 0 if unknown
   double (*space_overhead)(void);    // the free heap that it aims for, in percent of live data
   PageUse (*use_of_page)(Addr page); // NULL if its blocks are among other data
   ULong (*stack_bytes)(void);        // of the stacks that it has allocated itself
   // A new string with the module that a RootLabel's `unit` stands for, or NULL.
   HChar* (*name_unit)(Addr unit);
   Site* (*site_of)(Spot* spot);
   Bool (*is_moving_blocks)(void); // and so cannot be walked now
} HeapControl;

extern const HeapControl* heap_control;

#endif
