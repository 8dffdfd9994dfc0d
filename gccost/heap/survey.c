// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/survey.h"

#include "base/observers.h"
#include "heap/buffers.h"
#include "heap/paths.h"
#include "heap/trend.h"
#include "heap/walker.h"

// Effort is counted in blocks scanned, each of which takes the tool as long as 3 to 10 of the
// program's instructions, and 4 times that when holders are found. A budget starts with `free`, and
// gains one for so many instructions.
typedef struct {
   ULong free, instructions_per_block, spent;
} Budget;

static Budget due_walks = {1 << 22, 600}; // survey.h explains the first three
static Budget likely_walks = {1 << 22, 8};
static Budget spare_walks = {1 << 19, 1500};
static Budget asked_walks = {1 << 22, 100};   // where the program itself goes over its whole heap
static Budget near_holders = {1 << 20, 4000}; // once live data is a NEARth above the last holders'
static Budget far_holders = {1 << 22, 1000};  // once it is a FARth above
static Budget rising_holders = {1 << 20, 4000}; // as it grows again, below its peak

enum {
   FIXED_EFFORT = 8192,
   LEAST_ALLOWANCE = 1 << 17, // bytes
   LEAST_RISE = 6 << 20,      // bytes
   NEAR = 200,
   FAR = 6,
   FEWEST_WALKS = 5, // one in each fifth of the work so far, to see live data fall
   SPARE_WALKS = 40, // at most one in each fortieth of the work so far
};

ULong survey_allowance = ~0ULL;

static const SurveyedHeap* heap;
static OBSERVERS(void) observers;
static struct {
   Census* census;
   XArray* live; // BlockRecord
   ULong n_blocks, live_words;
} young; // as they are counted
static Live latest;
static ULong peak_bytes, last_effort, last_walk_time;

static Holders at_peak, at_rise, at_flush;
static ULong trough_bytes; // the least that has been live since the peak
static XArray *dropped_while_running, *dropped_at_flush; // DroppedStacks

static Bool can_afford(const Budget* budget, ULong effort)
{
   return budget->spent + effort <=
          budget->free + counters_clock() / budget->instructions_per_block;
}

static ULong bytes_of(ULong words, ULong c_bytes)
{
   return words * sizeof(UWord) + c_bytes;
}

static ULong holders_bytes(const Holders* holders)
{
   return bytes_of(holders->live_words, holders->live_c_bytes);
}

// A block's record stays until the collector too has found it dead, since a weak pointer or a
// finaliser may bring it back. A flush notes no death, since its census is kept apart.
static void count_old_blocks(const Census* census)
{
   for (UWord i = 0; i < block_records.count; i++) {
      BlockRecord* record = block_record(i);
      if (!walker_has_reached(record->address)) {
         census_count_death(census, record, i);
         record->is_dead |= census->kind == CENSUS_OF_WALK;
         continue;
      }
      census->sites[block_record_site(i)].live += record->words;
      if (UNLIKELY(record->is_dead) && record->is_counted)
         census_revive(block_record_site(i), record->is_direct, record->words);
      record->is_dead = False;
   }
}

void survey_count_young_block(BlockRecord record)
{
   if (UNLIKELY(record.site >= young.census->n_sites))
      census_add_sites(young.census);
   SiteCensus* site = &young.census->sites[record.site];
   UWord counted = record.is_counted ? record.words : 0;
   site->young += counted;
   young.n_blocks++;
   if (young.census->kind == CENSUS_WITHOUT_WALK)
      return;
   if (walker_has_reached(record.address)) {
      site->live += record.words;
      young.live_words += record.words;
      VG_(addToXA)(young.live, &record);
   } else {
      site->dead_young += counted;
   }
}

static void count_young_blocks(Census* census)
{
   array_clear(young.live);
   young = (__typeof__(young)){census, young.live};
   paths_forget_young_blocks();
   heap->count_young_blocks();
   census_add_sites(census);
}

static void count_dropped_stacks(XArray* dropped)
{
   array_clear(dropped);
   ARRAY_SLOT(DroppedStacks, dropped, site_count() - 1);
   if (heap->count_dropped_stacks)
      last_effort += heap->count_dropped_stacks(array_begin(dropped));
}

// The walk has been made.
static void take_census(CensusKind kind)
{
   Census census = census_begin(kind, heap->heap_words());
   count_young_blocks(&census);
   count_old_blocks(&census);
   FOR_EACH (const OwnedMemory, memory, walker.owned)
      census.live_c_bytes += memory->bytes;
   ULong words = 0, n_sites = site_count();
   for (UInt id = 0; id < n_sites; id++)
      words += census.sites[id].live;
   latest = (Live){latest.n_walks + 1, words, census.live_c_bytes, VG_MAX(words, latest.words),
                   young.live_words};
   trend_add(&census);
   inflow_restart(&census);
   census_end(&census);
   last_effort =
      FIXED_EFFORT + walker.effort + (block_records.count + n_sites) / 4 + young.n_blocks;
   count_dropped_stacks(kind == CENSUS_OF_WALK ? dropped_while_running : dropped_at_flush);
}

// Whether live data is more than a `part`th above what the peak's holders were found for.
static Bool are_holders_behind(ULong live_bytes, UInt part)
{
   return live_bytes > holders_bytes(&at_peak) + holders_bytes(&at_peak) / part;
}

// Nothing tells a peak until it has passed. So most of the effort is kept for holders that are far
// behind, lest it be all spent on the way up. Returns NULL if they are not to be found now.
static Budget* budget_for_holders(ULong live_bytes, Bool is_asked_for)
{
   if (!are_holders_behind(live_bytes, NEAR))
      return NULL;
   if (is_asked_for)
      return &asked_walks;
   if (can_afford(&near_holders, walker.effort))
      return &near_holders;
   return are_holders_behind(live_bytes, FAR) && can_afford(&far_holders, walker.effort)
             ? &far_holders
             : NULL;
}

static void find_holders(Holders* holders, Budget* budget)
{
   if (!heap->graph->scan)
      return;
   if (budget)
      budget->spent += walker.effort + FIXED_EFFORT;
   Holders found = holders_find(young.live);
   if (heap->is_result && found.containers)
      FOR_EACH (Container, container, found.containers)
         container->is_result = heap->is_result(container);
   holders_release(holders);
   *holders = found;
   if (holders->containers)
      FOR_EACH (const Container, container, holders->containers)
         if (container->buffer)
            buffers_watch(container->buffer, container->own_words);
}

// Take a program that loads and drops a large file, and then leaks into a local variable. The leak
// is gone at exit, and may never pass the first peak. So holders are also found as live data rises
// again. Those found while a table was being resized count both of its arrays, and name the wrong
// containers. So any rise will do once they are old.
static void follow_rise(ULong bytes)
{
   ULong held = holders_bytes(&at_rise), least = VG_MAX(held, trough_bytes + LEAST_RISE);
   Bool are_old = held > 0 && work_done() > at_rise.time + at_rise.time / FAR;
   trough_bytes = VG_MIN(trough_bytes, bytes);
   if (bytes < held / 2)
      holders_release(&at_rise);
   else if (bytes > least + (are_old ? 0 : least / FAR) &&
            can_afford(&rising_holders, walker.effort))
      find_holders(&at_rise, &rising_holders);
}

static void walk(Budget* budget)
{
   if (!walker_walk(heap->graph, True)) {
      budget->spent += FIXED_EFFORT;
      return;
   }
   take_census(CENSUS_OF_WALK);
   budget->spent += last_effort;
   last_walk_time = work_done();
   ULong bytes = bytes_of(latest.words, latest.c_bytes);
   peak_bytes = VG_MAX(peak_bytes, bytes);
   // C memory that has been freed makes no room for words: each has a peak of its own.
   ULong peak_words = census_peaks().live_words;
   ULong room = VG_MIN(peak_bytes + peak_bytes / 10 - bytes,
                       (peak_words + peak_words / 10 - latest.words) * sizeof(UWord));
   survey_allowance = VG_MAX(room, LEAST_ALLOWANCE);
   Budget* for_holders = budget_for_holders(bytes, budget == &asked_walks);
   if (for_holders) {
      find_holders(&at_peak, for_holders);
      holders_release(&at_rise);
      trough_bytes = bytes;
   } else if (!are_holders_behind(bytes, NEAR)) {
      follow_rise(bytes);
   }
   buffers_look(last_walk_time);
   NOTIFY(observers);
}

void survey_at_safe_point(Bool is_asked_for)
{
   ULong now = work_done();
   Bool has_waited = now - last_walk_time >= now / SPARE_WALKS;
   ULong most_live = bytes_of(latest.words, latest.c_bytes) + inflow.bytes;
   if (is_asked_for && (has_waited || are_holders_behind(most_live, NEAR)) &&
       can_afford(&asked_walks, 0))
      walk(&asked_walks);
   else if (inflow.bytes > survey_allowance && can_afford(&due_walks, last_effort))
      walk(&due_walks);
   else if (inflow.weighed_bytes > survey_allowance && can_afford(&likely_walks, last_effort))
      walk(&likely_walks);
   else if (now - last_walk_time >= now / FEWEST_WALKS && can_afford(&likely_walks, last_effort))
      walk(&likely_walks);
   else if (has_waited && can_afford(&spare_walks, last_effort))
      walk(&spare_walks);
}

void survey_after_whole_collection(void)
{
   walk(&asked_walks);
}

void survey_at_flush(Bool may_walk)
{
   holders_release(&at_flush);
   array_clear(dropped_at_flush);
   Bool is_walked = may_walk && walker_walk(heap->graph, True);
   if (is_walked) {
      take_census(CENSUS_AT_FLUSH);
      find_holders(&at_flush, NULL);
      buffers_look(work_done());
   } else {
      Census census = census_begin(CENSUS_WITHOUT_WALK, heap->heap_words());
      count_young_blocks(&census);
      census_end(&census);
   }
}

const Holders* survey_holders_at_flush(void)
{
   return &at_flush;
}

const Holders* survey_holders_at_peak(void)
{
   ULong earlier = holders_bytes(&at_peak);
   return at_flush.containers && holders_bytes(&at_flush) >= earlier - earlier / 100 ? &at_flush
                                                                                     : &at_peak;
}

const Holders* survey_holders_at_rise(void)
{
   return &at_rise;
}

Live survey_latest(void)
{
   return latest;
}

const XArray* survey_dropped_stacks(Bool is_at_end)
{
   if (VG_(sizeXA)(dropped_at_flush) == 0)
      return dropped_while_running;
   for (Word id = 0; is_at_end && id < VG_(sizeXA)(dropped_at_flush); id++)
      if (ARRAY_SLOT(DroppedStacks, dropped_while_running, id)->count == 0)
         *ARRAY_SLOT(DroppedStacks, dropped_at_flush, id) = (DroppedStacks){0};
   return dropped_at_flush;
}

void survey_zero(void)
{
   census_zero();
   paths_zero();
   holders_release(&at_peak);
   holders_release(&at_rise);
   peak_bytes = 0;
   survey_allowance = 0;
}

void survey_forget(void)
{
   block_records.n_inherited = block_records.count;
   array_clear(dropped_while_running);
   trend_forget();
   paths_forget();
   work_restart();
   for (UInt id = 0; id < site_count(); id++)
      site_with_id(id)->last_allocated = 0;
   last_walk_time = 0;
}

void survey_observe(void (*observer)(void))
{
   OBSERVE(observers, observer);
}

void survey_init(const SurveyedHeap* new_heap)
{
   heap = new_heap;
   block_records.count = 0;
   young.live = NEW_ARRAY(BlockRecord);
   dropped_while_running = NEW_ARRAY(DroppedStacks);
   dropped_at_flush = NEW_ARRAY(DroppedStacks);
   survey_allowance = LEAST_ALLOWANCE;
   inflow_init();
   census_init();
   paths_init();
}
