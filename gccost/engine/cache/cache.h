// SPDX-License-Identifier: GPL-2.0-or-later
// One level of cache, modelled as Callgrind does: set-associative, least recently used line out,
// and allocating on writes. An access that spans two lines touches both, and is one miss if either
// misses.
#ifndef GCCOST_CACHE_H
#define GCCOST_CACHE_H

#include "base/support.h"

typedef struct {
   UInt size, ways, line_size;
} CacheShape;

enum { SMALLEST_LINE = 32 }; // the widest access

// Four ways of a set. A tag is a line's number, which fits for any address below 128 GiB; higher
// ones are hashed. An empty way has tag 0.
typedef Int Tags4 __attribute__((vector_size(16)));

typedef struct {
   UInt line_bits;
   UWord set_mask, vectors_per_set;
   Tags4 first_ranks; // the first vector's ways, counted down to 1 at the set's last
   Tags4* tags;       // for each set, most recent first
} Cache;

// Parses "SIZE,WAYS,LINE_SIZE". Returns NULL, or what is wrong.
const HChar* cache_shape_parse(const HChar* text, CacheShape* shape);
const HChar* cache_shape_problem(CacheShape shape);

// The closest shape of the same size whose number of sets is a power of two.
CacheShape cache_shape_rounded(CacheShape shape);

// `storage` is zeroed, and has cache_storage_size bytes.
SizeT cache_storage_size(CacheShape shape);
void cache_init(Cache* cache, CacheShape shape, void* storage);

ALWAYS_INLINE Tags4* cache_set(const Cache* cache, UWord line)
{
   return &cache->tags[(line & cache->set_mask) * cache->vectors_per_set];
}

// Puts the line first, and moves the ways before it up by one. No branch depends on the tags: where
// the hit is cannot be predicted, and a large cache's tags are themselves slow to arrive.
// `n_vectors` is the cache's vectors_per_set, as a constant where that is worth it.
ALWAYS_INLINE Bool cache_set_misses(const Cache* cache, UWord line, UWord n_vectors)
{
   typedef Tags4 Unaligned __attribute__((aligned(4)));
   const Tags4 none = {0}, wanted = none + (Int)(line + (line >> 32) * 0x9e3779b1 + 1);
   Tags4 *ways = cache_set(cache, line), ranks = cache->first_ranks;
   Tags4 hit = (ways[0] == wanted) & ranks;
#pragma GCC unroll 4
   for (UWord i = 1; i < n_vectors; i++)
      hit |= (ways[i] == wanted) & (ranks -= 4);
   hit |= __builtin_shuffle(hit, (Tags4){2, 3, 0, 1});
   hit |= __builtin_shuffle(hit, (Tags4){1, 0, 3, 2});
   Tags4 last_moved = hit - (hit == none); // a miss moves every way
#pragma GCC unroll 4
   for (UWord i = n_vectors - 1; i > 0; i--, ranks += 4) {
      Tags4 stays = last_moved > ranks, before = *(const Unaligned*)((const Int*)&ways[i] - 1);
      ways[i] = (ways[i] & stays) | (before & ~stays);
   }
   Tags4 stays = last_moved > ranks;
   Tags4 before = __builtin_shuffle(ways[0], none, (Tags4){4, 0, 1, 2}) | (wanted & (Tags4){-1});
   ways[0] = (ways[0] & stays) | (before & ~stays);
   return hit[0] == 0;
}

ALWAYS_INLINE Bool cache_line_misses(const Cache* cache, UWord line)
{
   return cache->vectors_per_set == 4 ? cache_set_misses(cache, line, 4)
                                      : cache_set_misses(cache, line, cache->vectors_per_set);
}

// `size` is at most a line.
ALWAYS_INLINE Bool cache_misses(const Cache* cache, Addr address, UWord size)
{
   UWord first = address >> cache->line_bits, last = (address + size - 1) >> cache->line_bits;
   Bool missed = cache_line_misses(cache, first);
   if (UNLIKELY(last != first))
      missed |= cache_line_misses(cache, last);
   return missed;
}

#endif
