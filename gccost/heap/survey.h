// SPDX-License-Identifier: GPL-2.0-or-later
// Decides when to walk the heap, and turns each walk into a census and perhaps into holders.
//
// Live data can have grown only by what has entered the major heap since the last walk (inflow.h).
// So a walk is *due* once that could have raised the peak by a tenth, and the peak is never missed
// by more. Where so many walks would be too slow, what is *likely* to have stayed counts instead.
// Spare walks fill in the history, and holders are found anew near each peak. Each of these has a
// budget, which is in the program's instructions so that a run can be repeated.
#ifndef GCCOST_HEAP_SURVEY_H
#define GCCOST_HEAP_SURVEY_H

#include "heap/census.h"
#include "heap/holders.h"
#include "heap/inflow.h"

// Stacks that a runtime has allocated for one site, and that nothing can resume or free.
typedef struct {
   ULong count, bytes;
} DroppedStacks;

typedef struct {
   const HeapGraph* graph;
   // Calls survey_count_young_block for each in the minor heaps, and brings block_records up to
   // date.
   void (*count_young_blocks)(void);
   UWord (*heap_words)(void); // 0 if unknown
   // After a walk: fills in an array by site id, and returns how many stacks it looked at. May be
   // NULL.
   UWord (*count_dropped_stacks)(DroppedStacks* by_site);
   // Whether it is what a function built and returned, and so no leak, however it grew. May be
   // NULL.
   Bool (*is_result)(const Container* container);
} SurveyedHeap;

void survey_init(const SurveyedHeap* heap);

void survey_count_young_block(BlockRecord record);

// Observers are told after each walk that the program goes on from.
void survey_observe(void (*observer)(void));

// The bytes that may enter after the last walk before another is due.
extern ULong survey_allowance;

// For a safe point that comes too often to call survey_at_safe_point each time.
ALWAYS_INLINE Bool survey_may_be_due(void)
{
   return inflow.bytes > survey_allowance;
}

// The runtime calls this where its graph can find the roots exactly. Where the program itself is
// about to go over its heap, as for Gc.full_major, a walk and its holders have a larger budget.
void survey_at_safe_point(Bool is_asked_for);

// Walks whatever the budgets, as the collector itself has just gone over the whole heap.
void survey_after_whole_collection(void);

// Without a walk, it counts only what the minor heaps hold.
void survey_at_flush(Bool may_walk);

void survey_zero(void);
void survey_forget(void); // in a forked child

// As of the last flush. The first two may be the same, and any has no containers if it is unknown.
const Holders* survey_holders_at_peak(void);
const Holders* survey_holders_at_flush(void);
// The latest that were found as live data rose again after falling from its peak.
const Holders* survey_holders_at_rise(void);

typedef struct {
   ULong n_walks, words, c_bytes;
   ULong recent_words; // the more of the last two walks, since data may have died between them
   ULong young_words;
} Live;

Live survey_latest(void);

// DroppedStacks, by site id. At exit, a scheduler's queue is unreachable too, so a site is listed
// only if a walk has found some of its stacks dropped while the program ran.
const XArray* survey_dropped_stacks(Bool is_at_end);

#endif
