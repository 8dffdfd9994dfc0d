// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/census.h"

#include "engine/costs/counters.h"
#include "heap/paths.h"
#include "heap/work.h"

enum { MAX_POINTS = 128 };

static XArray* lives;   // Life, by site id
static XArray* history; // HeapPoint
static HeapPoint flush_point;
static Peaks peaks; // before the flush, since the program may go on without zeroing
static ULong n_cycles, n_walks, stride;
static ULong zeroed_at; // by counters_counted

static HeapPoint point_of(const Census* census, ULong cycle, Weight weight)
{
   paths_weigh_live(weight);
   HeapPoint point = {cycle,
                      counters_counted() - zeroed_at,
                      census->heap_words,
                      .live_c_bytes = census->live_c_bytes,
                      .time = work_done(),
                      .sites = NEW_ARRAY(LiveWords),
                      .paths = paths_pick_live(weight)};
   UInt n_sites = site_count();
   for (UInt id = 0; id < n_sites; id++)
      point.live_words += census->sites[id].live;
   for (UInt id = 0; id < n_sites; id++) {
      ULong words = census->sites[id].live;
      if (words > 0 && words >= point.live_words / 1000)
         VG_(addToXA)(point.sites, &(LiveWords){id, words});
   }
   return point;
}

static void release(const HeapPoint* point)
{
   VG_(deleteXA)(point->sites);
   VG_(deleteXA)(point->paths);
}

static void keep_higher(HeapPoint* kept, HeapPoint other)
{
   release(other.live_words >= kept->live_words ? kept : &other);
   if (other.live_words >= kept->live_words)
      *kept = other;
}

// Each point stands for `stride` walks.
static void add_point(HeapPoint point)
{
   if (n_walks++ % stride != 0) {
      keep_higher(array_last(history), point);
      return;
   }
   if (VG_(sizeXA)(history) == MAX_POINTS) {
      stride *= 2;
      HeapPoint* points = array_begin(history);
      for (Word i = 0; i < MAX_POINTS / 2; i++) {
         points[i] = points[2 * i];
         keep_higher(&points[i], points[2 * i + 1]);
      }
      VG_(dropTailXA)(history, MAX_POINTS / 2);
   }
   VG_(addToXA)(history, &point);
}

static void forget_flush(void)
{
   if (flush_point.sites)
      release(&flush_point);
   flush_point = (HeapPoint){0};
}

static Peaks peaks_with(const HeapPoint* point)
{
   return (Peaks){
      VG_MAX(peaks.live_words, point->live_words), VG_MAX(peaks.heap_words, point->heap_words),
      VG_MAX(peaks.live_bytes, point->live_words * sizeof(UWord) + point->live_c_bytes)};
}

static void add_census(const Census* census)
{
   UInt n_sites = site_count();
   ARRAY_SLOT(Life, lives, n_sites - 1);
   Life* life = array_begin(lives);
   if (census->kind == CENSUS_AT_FLUSH || census->kind == CENSUS_WITHOUT_WALK) {
      for (UInt id = 0; id < n_sites; id++)
         life[id].at_flush = census->sites[id];
      forget_flush();
      if (census->kind == CENSUS_AT_FLUSH)
         flush_point = point_of(census, 0, WEIGHT_LIVE_AT_FLUSH);
      return;
   }
   for (UInt id = 0; id < n_sites; id++) {
      life[id].dead_promoted += census->sites[id].dead_promoted;
      life[id].dead_direct += census->sites[id].dead_direct;
   }
   if (census->kind == CENSUS_OF_CYCLE) {
      peaks.heap_words = VG_MAX(peaks.heap_words, census->heap_words);
      return;
   }
   HeapPoint point = point_of(census, n_cycles + 1, WEIGHT_LIVE_AT_WALK);
   for (UInt id = 0; id < n_sites; id++) {
      life[id].peak = VG_MAX(life[id].peak, census->sites[id].live);
      if (point.live_words >= peaks.live_words)
         life[id].at_heap_peak = census->sites[id].live;
   }
   if (point.live_words >= peaks.live_words)
      paths_keep_walk_as_peak();
   peaks = peaks_with(&point);
   add_point(point);
}

Census census_begin(CensusKind kind, ULong heap_words)
{
   return (Census){kind, heap_words, .n_sites = site_count(),
                   .sites = VG_(calloc)("gccost.census", site_count(), sizeof(SiteCensus))};
}

void census_add_sites(Census* census)
{
   if (census->n_sites >= site_count())
      return;
   UInt n_sites = site_count() + site_count() / 8; // many may be added, one at a time
   census->sites = VG_(realloc)("gccost.census", census->sites, n_sites * sizeof(SiteCensus));
   while (census->n_sites < n_sites)
      census->sites[census->n_sites++] = (SiteCensus){0};
}

void census_end(Census* census)
{
   add_census(census);
   VG_(free)(census->sites);
}

// It may have been counted in an earlier interval.
void census_revive(UInt site, Bool is_direct, ULong words)
{
   Life* life = ARRAY_SLOT(Life, lives, site);
   ULong* dead = is_direct ? &life->dead_direct : &life->dead_promoted;
   *dead -= VG_MIN(*dead, words);
}

Bool census_knows_live_at_flush(void)
{
   return flush_point.sites != NULL;
}

Bool census_knows_live(void)
{
   return n_walks > 0 || census_knows_live_at_flush();
}

Bool census_peaks_at_flush(void)
{
   return flush_point.live_words > peaks.live_words;
}

Life census_life_of(UInt site, Bool is_at_end)
{
   Life life = *ARRAY_SLOT(Life, lives, site);
   life.peak = VG_MAX(life.peak, life.at_flush.live);
   if (census_peaks_at_flush())
      life.at_heap_peak = life.at_flush.live;
   if (is_at_end) {
      life.dead_promoted += life.at_flush.dead_promoted;
      life.dead_direct += life.at_flush.dead_direct;
   }
   return life;
}

Peaks census_peaks(void)
{
   return peaks_with(&flush_point);
}

const XArray* census_history(void)
{
   return history;
}

const HeapPoint* census_flush_point(void)
{
   return census_knows_live_at_flush() ? &flush_point : NULL;
}

void census_count_cycle(void)
{
   n_cycles++;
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
      release(point);
   array_clear(history);
   array_clear(lives);
   forget_flush();
   peaks = (Peaks){0};
   n_cycles = n_walks = 0;
   zeroed_at = counters_counted();
   stride = 1;
}
