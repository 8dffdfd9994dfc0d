// SPDX-License-Identifier: GPL-2.0-or-later
// Live and dead words by site over time, in the interval since the last dump. survey.h and
// marking.h take the censuses. The one at a flush, which is the end of the run or a dump, is kept
// apart.
#ifndef GCCOST_HEAP_CENSUS_H
#define GCCOST_HEAP_CENSUS_H

#include "heap/block_records.h"
#include "heap/sites.h"

// One site's words. The dead are those that no earlier census has counted.
typedef struct {
   ULong live, dead_promoted, dead_direct;
   ULong young, dead_young;       // what the minor heap holds
   ULong marked, marked_integers; // by a major cycle, as in traits.h
} SiteCensus;

typedef enum {
   CENSUS_OF_CYCLE, // only the dead, as a major cycle found them
   CENSUS_OF_WALK,
   CENSUS_AT_FLUSH,
   CENSUS_WITHOUT_WALK, // at a flush, with only `young`
} CensusKind;

typedef struct {
   CensusKind kind;
   ULong heap_words;   // 0 if unknown
   ULong live_c_bytes; // that the live blocks own
   SiteCensus* sites;  // by id, for every site
   UInt n_sites;       // that it has room for
} Census;

typedef struct {
   ULong peak;         // its own largest
   ULong at_heap_peak; // in the census with the most live words in all
   ULong dead_promoted, dead_direct;
   SiteCensus at_flush;
} Life;

typedef struct {
   UInt site;
   ULong words;
} LiveWords;

typedef struct {
   ULong cycle; // the one in progress, from 1; 0 for the census at a flush
   ULong instructions, heap_words, live_words, live_c_bytes;
   ULong time;    // by work_done
   XArray* sites; // LiveWords, for each with at least a thousandth of the live words
   XArray* paths; // LivePath (paths.h)
} HeapPoint;

typedef struct {
   ULong live_words, heap_words;
   ULong live_bytes; // with the C memory that it owns
} Peaks;

void census_init(void);
void census_zero(void);
void census_count_cycle(void); // a major one has ended

// The caller fills in the census between these. The second adds it to the history, and frees it.
Census census_begin(CensusKind kind, ULong heap_words);
// Makes room for the sites that have been made since it began.
void census_add_sites(Census* census);
void census_end(Census* census);

// Takes the record with its index. A block that a forked child inherited is no site's death.
ALWAYS_INLINE void census_count_death(const Census* census, const BlockRecord* record, UWord index)
{
   SiteCensus* site = &census->sites[record->site];
   if (record->is_counted && !record->is_dead && index >= block_records.n_inherited)
      *(record->is_direct ? &site->dead_direct : &site->dead_promoted) += record->words;
}

// A block that was counted as dead has come back, as through a weak pointer.
void census_revive(UInt site, Bool is_direct, ULong words);

// Whether any census, and the one at the flush, found what was live.
Bool census_knows_live(void);
Bool census_knows_live_at_flush(void);

// What the flush found dead counts only at the end, since a later census would find it again.
Life census_life_of(UInt site, Bool is_at_end);

Peaks census_peaks(void);
Bool census_peaks_at_flush(void); // with more live words than at any walk before it

// HeapPoint. A long run keeps the higher of every two, then of every four, and so on.
const XArray* census_history(void);

// NULL if it is unknown.
const HeapPoint* census_flush_point(void);

#endif
