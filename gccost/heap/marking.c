// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/marking.h"

#include "heap/census.h"
#include "heap/cycles.h"
#include "heap/paths.h"

static UWord n_markable; // the first records: those that were there as marking began

void marking_begin(void)
{
   n_markable = block_records.count;
}

ALWAYS_INLINE void count_marked(SiteCensus* sites, UWord index, Marking marking)
{
   UWord words = block_record(index)->words;
   SiteCensus* site = &sites[block_record_site(index)];
   site->marked += marking == BLOCK_MARKED_OPAQUE ? 1 : words;
   site->marked_integers += marking == BLOCK_MARKED_INTEGERS ? words : 0;
}

static void finish_cycle(Cycles cycle, const Census* census)
{
   for (UInt id = 0, n_sites = site_count(); id < n_sites; id++) {
      if (census->sites[id].marked == 0)
         continue;
      site_with_id(id)->traits.marked += census->sites[id].marked;
      site_with_id(id)->traits.marked_integers += census->sites[id].marked_integers;
      cycle.marked_words += census->sites[id].marked;
   }
   cycles_add(cycle);
}

Bool marking_drop_dead(Marking (*judge)(BlockRecord* record), ULong heap_words)
{
   enum { LOOKAHEAD = 16 };
   Census census = census_begin(CENSUS_OF_CYCLE, heap_words);
   Cycles cycle = {1};
   UWord n_kept = 0, n_inherited = 0, i, next_sampled = paths_begin_moving();
   for (i = 0; i < block_records.count; i++) {
      if (i + LOOKAHEAD < block_records.count)
         __builtin_prefetch((const void*)(Addr)block_record(i + LOOKAHEAD)->address);
      Marking marking = judge(block_record(i));
      if (marking == NOT_A_BLOCK)
         break;
      if (UNLIKELY(i == next_sampled))
         next_sampled = paths_move_record(marking != BLOCK_UNMARKED, n_kept);
      if (marking == BLOCK_UNMARKED) {
         census_count_death(&census, block_record(i), i);
         cycle.freed_words += block_record(i)->words;
      } else {
         if (i < n_markable && marking != BLOCK_KEPT)
            count_marked(census.sites, i, marking);
         cycle.kept_words += block_record(i)->words;
         n_inherited += i < block_records.n_inherited;
         *block_record(n_kept++) = *block_record(i);
      }
   }
   paths_end_moving();
   Bool is_sound = i == block_records.count;
   block_records.count = n_kept;
   block_records.n_inherited = n_inherited;
   marking_begin();
   if (counters.counting)
      finish_cycle(cycle, &census);
   census_end(&census);
   return is_sound;
}

Bool marking_end(Marking (*judge)(BlockRecord* record), ULong heap_words)
{
   census_count_cycle();
   return marking_drop_dead(judge, heap_words);
}
