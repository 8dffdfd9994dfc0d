// SPDX-License-Identifier: GPL-2.0-or-later
// The model of cache.h, arranged so that generated code deals with a hit by itself.
//
// Each way holds a line and the time when it was last used, and a miss evicts the oldest of its
// set. A table of hints, indexed by address, says which way a line was last put in. Generated code
// compares that way's line with its own, and writes the time there. Two lines that one instruction
// uses may be equally old.
#ifndef GCCOST_FIRST_LEVEL_H
#define GCCOST_FIRST_LEVEL_H

#include "engine/cache/cache.h"

// The most that a cache's size, divided by its number of ways, may be.
enum { MAX_L1_WAY_SIZE = 8 << 20 };

typedef struct {
   Addr line; // its start, or 0
   Long time;
} Way;

enum { MOST_HINTS = MAX_L1_WAY_SIZE / SMALLEST_LINE };

typedef struct {
   CacheShape shape;
   UInt line_bits;
   UWord set_mask, hint_mask;
   Way* ways; // set by set
   Way** hints;
} FirstLevel;

// `ways` has one for each line, and `hints` has MOST_HINTS.
void first_level_init(FirstLevel* cache, CacheShape shape, Way* ways, Way** hints);
void first_level_empty(FirstLevel* cache);

ALWAYS_INLINE Addr first_level_line(const FirstLevel* cache, Addr address)
{
   return address & -(Addr)cache->shape.line_size;
}

ALWAYS_INLINE Way** first_level_hint(const FirstLevel* cache, Addr address)
{
   return &cache->hints[address >> cache->line_bits & cache->hint_mask];
}

// Each way gets a key, with its time in the high bits and its number in the low ones, so the least
// key names the oldest. Which that is cannot be predicted, so there is no branch, and two
// comparisons go on at once.
ALWAYS_INLINE Way* first_level_oldest(Way* set, UWord n_ways)
{
   Long scale = 1L << (64 - __builtin_clzl((n_ways - 1) | 1)), least[2] = {set->time * scale};
   least[1] = set[n_ways - 1].time * scale + n_ways - 1;
#pragma GCC unroll 6
   for (UWord i = 1; i + 1 < n_ways; i += 2) {
      least[0] = VG_MIN(least[0], set[i].time * scale + (Long)i);
      least[1] = VG_MIN(least[1], set[i + 1].time * scale + (Long)i + 1);
   }
   return &set[VG_MIN(least[0], least[1]) & (scale - 1)];
}

// `number` is the line's start, shifted right by `line_bits`. That and `n_ways` are the cache's
// own, as constants where that is worth it.
ALWAYS_INLINE Bool first_level_number_misses(const FirstLevel* cache, UWord number, Long now,
                                             UInt line_bits, UWord n_ways)
{
   Addr line = number << line_bits;
   Way** hint = &cache->hints[number & cache->hint_mask];
   Way* set = &cache->ways[(number & cache->set_mask) * n_ways];
   // A line in the cache loses its hint only to a newer line of its set, which is evicted later. So
   // unless the hint leads to this line, or to another with the same hint, this one is not there.
   if (UNLIKELY((((*hint)->line >> line_bits ^ number) & cache->hint_mask) == 0)) {
#pragma GCC unroll 12
      for (UWord i = 0; i < n_ways; i++) {
         if (UNLIKELY(set[i].line == line)) {
            (*hint = &set[i])->time = now;
            return False;
         }
      }
   }
   *(*hint = first_level_oldest(set, n_ways)) = (Way){line, now};
   return True;
}

ALWAYS_INLINE Bool first_level_line_misses(const FirstLevel* cache, Addr line, Long now)
{
   return first_level_number_misses(cache, line >> cache->line_bits, now, cache->line_bits,
                                    cache->shape.ways);
}

// `size` is at most a line. `now` is not negative.
ALWAYS_INLINE Bool first_level_misses(const FirstLevel* cache, Addr address, UWord size, Long now)
{
   Addr first = first_level_line(cache, address),
        last = first_level_line(cache, address + size - 1);
   Bool misses = first_level_line_misses(cache, first, now);
   if (UNLIKELY(last != first))
      misses |= first_level_line_misses(cache, last, now);
   return misses;
}

#endif
