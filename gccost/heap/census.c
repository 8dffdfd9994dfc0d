// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/census.h"

#include "engine/costs/counters.h"

enum { MAX_POINTS = 128 };

// The census at a flush is kept apart, since the program may go on without zeroing.
static XArray* lives;   // Life, by site id
static XArray* history; // HeapPoint
static HeapPoint flush_point;
static ULong n_cycles, stride, peak_words;
static ULong zeroed_at; // by counters_counted

static HeapPoint point_of(const Census* census, ULong cycle)
{
   HeapPoint point = {cycle, counters_counted() - zeroed_at, census->heap_words};
   FOR_EACH (const SiteCensus, site, census->sites)
      point.live_words += site->live;
   point.sites = NEW_ARRAY(LiveWords);
   for (UInt id = 0; id < VG_(sizeXA)(census->sites); id++) {
      ULong words = ((const SiteCensus*)VG_(indexXA)(census->sites, id))->live;
      if (words > 0 && words >= point.live_words / 1000)
         VG_(addToXA)(point.sites, &(LiveWords){id, words});
   }
   return point;
}

static void add_point(HeapPoint point)
{
   if (VG_(sizeXA)(history) == MAX_POINTS) {
      stride *= 2;
      for (Word i = MAX_POINTS - 2; i >= 0; i -= 2) {
         VG_(deleteXA)(((HeapPoint*)VG_(indexXA)(history, i))->sites);
         VG_(removeIndexXA)(history, i);
      }
   }
   if (point.cycle % stride == 0)
      VG_(addToXA)(history, &point);
   else
      VG_(deleteXA)(point.sites);
}

static void forget_flush(void)
{
   if (flush_point.sites)
      VG_(deleteXA)(flush_point.sites);
   flush_point = (HeapPoint){0};
}

void census_add(const Census* census)
{
   HeapPoint point = {0};
   if (census->knows_live)
      point = point_of(census, census->is_at_flush ? 0 : ++n_cycles);
   Bool is_peak = !census->is_at_flush && point.live_words >= peak_words;
   for (UInt id = 0; id < site_count(); id++) {
      const SiteCensus* site = ARRAY_SLOT(SiteCensus, census->sites, id);
      Life* life = ARRAY_SLOT(Life, lives, id);
      if (census->is_at_flush) {
         life->at_flush = *site;
         continue;
      }
      life->peak = VG_MAX(life->peak, site->live);
      life->at_heap_peak = is_peak ? site->live : life->at_heap_peak;
      life->dead_promoted += site->dead_promoted;
      life->dead_direct += site->dead_direct;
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

Bool census_knows_live_at_flush(void)
{
   return flush_point.sites != NULL;
}

Bool census_knows_live(void)
{
   return n_cycles > 0 || census_knows_live_at_flush();
}

Life census_life_of(UInt site, Bool is_at_end)
{
   Life life = *ARRAY_SLOT(Life, lives, site);
   life.peak = VG_MAX(life.peak, life.at_flush.live);
   if (flush_point.live_words > peak_words)
      life.at_heap_peak = life.at_flush.live;
   if (is_at_end) {
      life.dead_promoted += life.at_flush.dead_promoted;
      life.dead_direct += life.at_flush.dead_direct;
   }
   return life;
}

const XArray* census_history(void)
{
   return history;
}

const HeapPoint* census_flush_point(void)
{
   return census_knows_live_at_flush() ? &flush_point : NULL;
}

void census_init(void)
{
   lives = NEW_ARRAY(Life);
   history = NEW_ARRAY(HeapPoint);
   stride = 1;
}

void census_zero(void)
{
   FOR_EACH (const HeapPoint, point, history)
      VG_(deleteXA)(point->sites);
   array_clear(history);
   array_clear(lives);
   forget_flush();
   n_cycles = peak_words = 0;
   zeroed_at = counters_counted();
   stride = 1;
}
