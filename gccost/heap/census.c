// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/census.h"

#include "engine/costs/counters.h"

enum { MAX_POINTS = 128 };

// The census at a flush is kept apart, since the program may go on without zeroing.
static XArray* lives;   // Life, by source id
static XArray* history; // HeapPoint
static HeapPoint flush_point;
static ULong n_cycles, stride, peak_words;
static ULong zeroed_at; // by counters_collected

static HeapPoint point_of(const Census* census, ULong cycle)
{
   HeapPoint point = {cycle, counters_collected() - zeroed_at, census->heap_words};
   FOR_EACH (const SourceCensus, source, census->sources)
      point.live_words += source->live;
   point.sources = NEW_ARRAY(LiveWords);
   for (UInt id = 0; id < VG_(sizeXA)(census->sources); id++) {
      ULong words = ((const SourceCensus*)VG_(indexXA)(census->sources, id))->live;
      if (words > 0 && words >= point.live_words / 1000)
         VG_(addToXA)(point.sources, &(LiveWords){id, words});
   }
   return point;
}

static void add_point(HeapPoint point)
{
   if (VG_(sizeXA)(history) == MAX_POINTS) {
      stride *= 2;
      for (Word i = MAX_POINTS - 2; i >= 0; i -= 2) {
         VG_(deleteXA)(((HeapPoint*)VG_(indexXA)(history, i))->sources);
         VG_(removeIndexXA)(history, i);
      }
   }
   if (point.cycle % stride == 0)
      VG_(addToXA)(history, &point);
   else
      VG_(deleteXA)(point.sources);
}

static void forget_flush(void)
{
   if (flush_point.sources)
      VG_(deleteXA)(flush_point.sources);
   flush_point = (HeapPoint){0};
}

void lives_add_census(const Census* census)
{
   HeapPoint point = {0};
   if (census->knows_live)
      point = point_of(census, census->is_at_flush ? 0 : ++n_cycles);
   Bool is_peak = !census->is_at_flush && point.live_words >= peak_words;
   for (UInt id = 0; id < source_count(); id++) {
      const SourceCensus* source = ARRAY_SLOT(SourceCensus, census->sources, id);
      Life* life = ARRAY_SLOT(Life, lives, id);
      if (census->is_at_flush) {
         life->at_flush = *source;
         continue;
      }
      life->peak = VG_MAX(life->peak, source->live);
      life->at_heap_peak = is_peak ? source->live : life->at_heap_peak;
      life->dead_promoted += source->dead_promoted;
      life->dead_direct += source->dead_direct;
   }
   if (is_peak)
      peak_words = point.live_words;
   if (census->is_at_flush) {
      forget_flush();
      flush_point = point;
   } else {
      add_point(point);
   }
}

Bool lives_are_known_at_flush(void)
{
   return flush_point.sources != NULL;
}

Bool lives_are_known(void)
{
   return n_cycles > 0 || lives_are_known_at_flush();
}

Life lives_of(UInt source, Bool is_at_end)
{
   Life life = *ARRAY_SLOT(Life, lives, source);
   life.peak = VG_MAX(life.peak, life.at_flush.live);
   if (flush_point.live_words > peak_words)
      life.at_heap_peak = life.at_flush.live;
   if (is_at_end) {
      life.dead_promoted += life.at_flush.dead_promoted;
      life.dead_direct += life.at_flush.dead_direct;
   }
   return life;
}

const XArray* lives_history(void)
{
   return history;
}

const HeapPoint* lives_flush_point(void)
{
   return lives_are_known_at_flush() ? &flush_point : NULL;
}

void lives_init(void)
{
   lives = NEW_ARRAY(Life);
   history = NEW_ARRAY(HeapPoint);
   stride = 1;
}

void lives_zero(void)
{
   FOR_EACH (const HeapPoint, point, history)
      VG_(deleteXA)(point->sources);
   array_clear(history);
   array_clear(lives);
   forget_flush();
   n_cycles = peak_words = 0;
   zeroed_at = counters_collected();
   stride = 1;
}
