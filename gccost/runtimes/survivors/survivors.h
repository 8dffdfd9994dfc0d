// SPDX-License-Identifier: GPL-2.0-or-later
// Caused cost for a collector that stops the program, and works in proportion to what it finds.
//
// The runtime tells of the blocks that were allocated, and of those that each collection *traced*:
// copied, marked or examined. The collection's cost is then shared by the words traced. Whatever is
// more than those words could have cost is shared by the words allocated.
#ifndef GCCOST_SURVIVORS_SURVIVORS_H
#define GCCOST_SURVIVORS_SURVIVORS_H

#include "heap/block_records.h"
#include "heap/paths.h"
#include "heap/survey.h"
#include "runtimes/described/runtime.h"
#include "runtimes/heap_events.h"

typedef struct {
   SurveyedHeap surveyed;
   PageUse (*use_of_page)(Addr page); // as in HeapControl
   Bool (*can_walk)(void);            // now, for a dump or at exit
   void (*forget)(void);              // in a forked child: drops the blocks that have no record
   void (*flush)(void);               // settles any work that it has put off; may be NULL
   UInt most_per_word;                // instructions, for a traced word
   Bool copies;
   const HChar* why_no_lines; // NULL if sites have them
} SurvivorsHeap;

// Returns False if another runtime is the program's own.
Bool survivors_begin(const Runtime* runtime, const SurvivorsHeap* heap);
void survivors_give_up(Obstacle obstacle, const HChar* why);
Bool survivors_are_followed(void);

// The program proper has ended. Takes the last census, so that what the runtime frees as it shuts
// down was live at exit. Costs are still shared.
void survivors_shut_down(void);
Bool survivors_have_shut_down(void);

// A block whose allocation was sampled, and how many blocks it stands for.
typedef struct {
   Path* path; // NULL for one that was not
   double blocks;
} Sampled;

void survivors_note_site(Site* site);

// Each young block is counted once, when it has died or is promoted.
ALWAYS_INLINE void survivors_count_young(Site* site, UWord words, Bool is_counted)
{
   if (UNLIKELY(!site->has_sums))
      survivors_note_site(site);
   site->young_words += is_counted ? words : 0;
}

// Gives a block its record: it has been promoted, or was allocated among the old ones.
void survivors_add_record(BlockRecord record, Sampled sampled);

typedef enum {
   TRACED_NOT, // it stays, at no cost
   TRACED_IN_PLACE,
   TRACED_BY_COPY,
   FOUND_DEAD,
   FOUND_NO_BLOCK,
} Trace;

// The collection under way has traced a block that is still young, or the one with this record.
void survivors_trace_young(Site* site, UWord words, Trace trace);
void survivors_trace_record(UWord index, Trace trace);

// For a collection that takes in every record. `judge` brings the record up to date.
void survivors_sweep(Trace (*judge)(BlockRecord* record));

// The collector's work since this was last called.
Work survivors_take_work(void);

// Shares the work among what has been traced since the last time. But if the program asked for the
// collection, the line that did so has it all.
void survivors_settle(Work work, Culprit asker);

#endif
