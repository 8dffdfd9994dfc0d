// SPDX-License-Identifier: GPL-2.0-or-later
// The model of cache.h, arranged so that generated code deals with a hit by itself.
//
// A line that is in the cache has an entry in a table, at an index that follows from its address.
// Generated code compares the entry's line with its own, and writes the time there. A miss evicts
// the line of its set with the oldest time. If two lines that are in the cache need one entry, the
// older is set aside, where only first_level_misses finds it. The clock is instructions, so two
// lines that one instruction uses are equally old.
#ifndef GCCOST_FIRST_LEVEL_H
#define GCCOST_FIRST_LEVEL_H

#include "engine/cache/cache.h"

// Size divided by ways.
enum { MAX_L1_WAY_SIZE = 8 << 20 };

typedef struct {
   Addr line; // its start, or 0
   Long time;
} LineEntry;

enum { MOST_LINE_ENTRIES = MAX_L1_WAY_SIZE / SMALLEST_LINE };

typedef struct {
   CacheShape shape;
   UInt line_bits;
   UWord set_mask, table_mask;
   LineEntry* table;
   LineEntry** ways; // for each set, in no order. Each points into the table, or at its own spare
   LineEntry* spares;
} FirstLevel;

// `table` is zeroed, and has MOST_LINE_ENTRIES.
void first_level_init(FirstLevel* cache, CacheShape shape, LineEntry* table);
void first_level_empty(FirstLevel* cache);

void first_level_set_aside(FirstLevel* cache, LineEntry** set, LineEntry* entry);

ALWAYS_INLINE Addr first_level_line(const FirstLevel* cache, Addr address)
{
   return address & -(Addr)cache->shape.line_size;
}

ALWAYS_INLINE LineEntry* first_level_entry(const FirstLevel* cache, Addr address)
{
   return &cache->table[address >> cache->line_bits & cache->table_mask];
}

ALWAYS_INLINE Bool first_level_line_misses(FirstLevel* cache, Addr line, Long now)
{
   LineEntry* entry = first_level_entry(cache, line);
   Bool misses = False;
   if (entry->line != line) {
      UWord n_ways = cache->shape.ways;
      LineEntry **set = &cache->ways[(line >> cache->line_bits & cache->set_mask) * n_ways],
                **chosen = set;
      if (UNLIKELY(entry->line))
         first_level_set_aside(cache, set, entry);
      Long oldest = __LONG_LONG_MAX__;
      for (LineEntry** way = set; way != set + n_ways; way++) {
         Long time = (*way)->time | -(Long)((*way)->line == line);
         chosen = time < oldest ? way : chosen;
         oldest = VG_MIN(time, oldest);
      }
      misses = oldest >= 0;
      (*chosen)->line = 0;
      *chosen = entry;
   }
   *entry = (LineEntry){line, now};
   return misses;
}

// `size` is at most a line. `now` is not negative.
ALWAYS_INLINE Bool first_level_misses(FirstLevel* cache, Addr address, UWord size, Long now)
{
   Addr first = first_level_line(cache, address),
        last = first_level_line(cache, address + size - 1);
   Bool misses = first_level_line_misses(cache, first, now);
   if (UNLIKELY(last != first))
      misses |= first_level_line_misses(cache, last, now);
   return misses;
}

#endif
