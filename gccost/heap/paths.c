// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/paths.h"

#include "base/arena.h"
#include "base/observers.h"
#include "base/pair_table.h"
#include "engine/costs/counters.h"
#include "heap/block_records.h"
#include "heap/walker.h"

// The period is in words. It doubles as a run goes on, which keeps samples to a small part of the
// tool's time, and new contexts to a small part of its memory.
enum {
   FIRST_PERIOD = 32,
   SAMPLES_PER_DOUBLING = 1 << 17,
   INSTRUCTIONS_PER_SAMPLE = 25000, // samples as rare as this cost next to nothing
   CONTEXTS_PER_DOUBLING = 1 << 14,
   MOST_PICKED = 128,
};
// What is left of a weight after a dump. It then decides only for a site with no newer sample.
#define FADED 1e-9

typedef struct {
   UWord block; // an old one's index in block_records, or a young one's address
   Path* path;
   double words;
} Sample;

Long words_until_sample;

static PairTable paths;                   // by spot and context
static XArray *by_site, *by_id;           // Path*
static XArray *old_blocks, *young_blocks; // Sample; the first in the order of their records
static XArray* weighed[3];                // Path*: those with each weight of live words
static OBSERVERS(Path* path, Weight weight, double amount) observers;
static struct {
   ULong period, n_samples, began_at;
   UWord n_contexts;
} stretch; // of the run, since the period last changed

Path* path_of(Culprit culprit)
{
   Path* path = (Path*)pair_table_find(&paths, culprit.spot, culprit.context);
   if (path)
      return path;
   Path** first = ARRAY_SLOT(Path*, by_site, spot_site(culprit.spot)->id);
   path = arena_allocate(sizeof(Path), sizeof(UWord));
   *path = (Path){*first, culprit, 1 + (UInt)VG_(addToXA)(by_id, &path)};
   pair_table_add(&paths, (Pair){culprit.spot, culprit.context, (UWord)path});
   return *first = path;
}

Path* paths_of_site(UInt site)
{
   return *ARRAY_SLOT(Path*, by_site, site);
}

Path* path_with_id(UInt id)
{
   return *(Path**)VG_(indexXA)(by_id, id - 1);
}

Bool path_has_siblings(const Path* path)
{
   return paths_of_site(spot_site(path->culprit.spot)->id)->next_in_site != NULL;
}

void path_weigh(Path* path, Weight weight, double amount)
{
   path->weights[weight] += counters.counting ? amount : amount * FADED;
}

void path_borrow(Path* path, Weight weight, double amount)
{
   path_weigh(path, weight, amount);
   NOTIFY(observers, path, weight, amount);
}

void paths_observe_borrowing(void (*observer)(Path* path, Weight weight, double amount))
{
   OBSERVE(observers, observer);
}

static void begin_stretch(ULong period)
{
   stretch = (__typeof__(stretch)){period, 0, counters_clock(), context_count()};
}

static void adjust_period(void)
{
   if (context_count() - stretch.n_contexts > CONTEXTS_PER_DOUBLING) {
      begin_stretch(2 * stretch.period);
   } else if (++stretch.n_samples == SAMPLES_PER_DOUBLING) {
      ULong spacing = (counters_clock() - stretch.began_at) / SAMPLES_PER_DOUBLING;
      begin_stretch(spacing < INSTRUCTIONS_PER_SAMPLE ? 2 * stretch.period : stretch.period);
   }
}

// Each period has one sampled word, at a random place so that a loop cannot keep in step with it.
ULong paths_take_sample(void)
{
   static UInt seed = 1;
   static ULong rest_of_period; // after the last sampled word
   ULong words = (ULong)-words_until_sample / stretch.period * stretch.period;
   for (words_until_sample += (Long)words; words_until_sample < 0; words += stretch.period) {
      ULong place = (VG_(random)(&seed) >> 8) * stretch.period >> 24;
      words_until_sample += (Long)(rest_of_period + place);
      rest_of_period = stretch.period - place;
   }
   adjust_period();
   return words;
}

void paths_follow_old_block(Path* path, double words)
{
   block_record(block_records.count - 1)->is_sampled = True;
   VG_(addToXA)(old_blocks, &(Sample){block_records.count - 1, path, words});
}

Path* paths_of_old_block(UWord index, double* words)
{
   const Sample *low = array_begin(old_blocks), *end = low + VG_(sizeXA)(old_blocks), *high = end;
   while (low != high) {
      const Sample* middle = low + (high - low) / 2;
      if (middle->block < index)
         low = middle + 1;
      else
         high = middle;
   }
   if (low == end || low->block != index)
      return NULL;
   *words = low->words;
   return low->path;
}

void paths_follow_young_block(Path* path, double words, Addr block)
{
   VG_(addToXA)(young_blocks, &(Sample){block, path, words});
}

void paths_forget_young_blocks(void)
{
   array_clear(young_blocks);
}

static void add_live_words(Path* path, Weight weight, double words)
{
   if (path->weights[weight] == 0)
      VG_(addToXA)(weighed[weight - WEIGHT_LIVE_AT_PEAK], &path);
   path->weights[weight] += words;
}

static void clear_live_words(Weight weight)
{
   FOR_EACH (Path*, path, weighed[weight - WEIGHT_LIVE_AT_PEAK])
      (*path)->weights[weight] = 0;
   array_clear(weighed[weight - WEIGHT_LIVE_AT_PEAK]);
}

void paths_weigh_live(Weight weight)
{
   enum { LOOKAHEAD = 16 };
   clear_live_words(weight);
   FOR_EACH (const Sample, sample, old_blocks) {
      if (sample_end - sample > LOOKAHEAD) {
         __builtin_prefetch(block_record(sample[LOOKAHEAD].block));
         __builtin_prefetch(&sample[LOOKAHEAD].path->weights[weight]);
      }
      if (walker_has_reached(block_record(sample->block)->address))
         add_live_words(sample->path, weight, sample->words);
   }
   FOR_EACH (const Sample, sample, young_blocks)
      if (walker_has_reached(sample->block))
         add_live_words(sample->path, weight, sample->words);
}

void paths_keep_walk_as_peak(void)
{
   clear_live_words(WEIGHT_LIVE_AT_PEAK);
   FOR_EACH (Path*, path, weighed[WEIGHT_LIVE_AT_WALK - WEIGHT_LIVE_AT_PEAK])
      add_live_words(*path, WEIGHT_LIVE_AT_PEAK, (*path)->weights[WEIGHT_LIVE_AT_WALK]);
}

// Lay the weights end to end, and pick the path at every step along them.
XArray* paths_pick_live(Weight weight)
{
   const XArray* live = weighed[weight - WEIGHT_LIVE_AT_PEAK];
   double step = 0;
   FOR_EACH (Path* const, path, live)
      step += (*path)->weights[weight] / MOST_PICKED;
   XArray* picked = NEW_ARRAY(LivePath);
   double carried = step / 2;
   FOR_EACH (Path* const, path, live) {
      double words = (*path)->weights[weight];
      if (words < step && (carried += words) < step)
         continue;
      carried -= words < step ? step : 0;
      VG_(addToXA)(picked, &(LivePath){*path, (ULong)VG_MAX(words, step)});
   }
   return picked;
}

static Sample *next_to_move, *end_of_moved, *end_of_samples;

static UWord next_index(void)
{
   return next_to_move != end_of_samples ? next_to_move->block : ~0UL;
}

UWord paths_begin_moving(void)
{
   next_to_move = end_of_moved = array_begin(old_blocks);
   end_of_samples = next_to_move + VG_(sizeXA)(old_blocks);
   return next_index();
}

UWord paths_move_record(Bool is_kept, UWord new_index)
{
   if (is_kept)
      *end_of_moved++ = (Sample){new_index, next_to_move->path, next_to_move->words};
   next_to_move++;
   return next_index();
}

void paths_end_moving(void)
{
   VG_(dropTailXA)(old_blocks, end_of_samples - end_of_moved);
}

void paths_zero(void)
{
   FOR_EACH (Path*, path, by_id) {
      (*path)->direct = (*path)->published = (Work){0};
      for (Weight weight = 0; weight < WEIGHT_LIVE_AT_PEAK; weight++)
         (*path)->weights[weight] *= FADED;
   }
   begin_stretch(VG_MAX(stretch.period / 8, FIRST_PERIOD));
}

void paths_forget(void)
{
   array_clear(old_blocks);
}

void paths_init(void)
{
   by_site = NEW_ARRAY(Path*);
   by_id = NEW_ARRAY(Path*);
   old_blocks = NEW_ARRAY(Sample);
   young_blocks = NEW_ARRAY(Sample);
   for (UInt i = 0; i < COUNT_OF(weighed); i++)
      weighed[i] = NEW_ARRAY(Path*);
   stretch.period = FIRST_PERIOD;
}
