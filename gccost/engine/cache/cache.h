// SPDX-License-Identifier: GPL-2.0-or-later
// One level of cache, modelled as Callgrind does: set-associative, least recently used line out,
// and allocating on writes. An access that spans two lines touches both, and is one miss if either
// misses.
#ifndef GCCOST_CACHE_H
#define GCCOST_CACHE_H

#include "arch/vectors.h"

typedef struct {
   UInt size, ways, line_size;
} CacheShape;

enum { SMALLEST_LINE = 32 }; // the widest access

// Some ways of a set, as many as the file that includes this can work on at once. A tag is a line's
// number, which fits for any address below 128 GiB; higher ones are hashed. An empty way has tag 0.
typedef Int Tags __attribute__((vector_size(VECTOR_SIZE)));
enum { TAGS_IN_VECTOR = VECTOR_SIZE / sizeof(Int), MOST_TAGS_IN_VECTOR = 8 };

typedef struct {
   // Of the first ways. A set's ways are counted down to 1, and its padding has less.
   Int first_ranks[MOST_TAGS_IN_VECTOR] __attribute__((aligned(32)));
   UInt line_bits;
   UWord set_mask, tags_per_set;
   Int* tags; // for each set, most recent first
} Cache;

// Parses "SIZE,WAYS,LINE_SIZE". Returns NULL, or what is wrong.
const HChar* cache_shape_parse(const HChar* text, CacheShape* shape);
const HChar* cache_shape_problem(CacheShape shape);

// The closest shape of the same size whose number of sets is a power of two.
CacheShape cache_shape_rounded(CacheShape shape);

// `storage` is zeroed and aligned for a vector, and has cache_storage_size bytes.
SizeT cache_storage_size(CacheShape shape);
void cache_init(Cache* cache, CacheShape shape, void* storage);

ALWAYS_INLINE Int cache_tag(UWord line)
{
   return (Int)(line + (line >> 32) * 0x9e3779b1 + 1);
}

// `n_tags` is the cache's tags_per_set, as a constant where that is worth it.
ALWAYS_INLINE Int* cache_set(const Cache* cache, UWord line, UWord n_tags)
{
   return &cache->tags[(line & cache->set_mask) * n_tags];
}

// Puts the line first, and moves the ways before it up by one. No branch depends on the tags: where
// the hit is cannot be predicted, and a large cache's tags are themselves slow to arrive.
ALWAYS_INLINE Bool cache_set_misses(const Cache* cache, UWord line, UWord n_tags)
{
   typedef Tags Unaligned __attribute__((aligned(4)));
   static const Int numbers[MOST_TAGS_IN_VECTOR] = {0, 1, 2, 3, 4, 5, 6, 7};
   const Tags none = {0}, lanes = *(const Unaligned*)numbers, wanted = none + cache_tag(line);
   UWord n_vectors = n_tags / TAGS_IN_VECTOR;
   Tags *ways = (Tags*)cache_set(cache, line, n_tags), ranks = *(const Tags*)cache->first_ranks,
        hit = (ways[0] == wanted) & ranks;
   for (UWord i = 1; i < n_vectors; i++)
      hit |= (ways[i] == wanted) & (ranks -= (Int)TAGS_IN_VECTOR);
#pragma GCC unroll 3
   for (Int distance = 1; distance < TAGS_IN_VECTOR; distance *= 2)
      hit |= __builtin_shuffle(hit, lanes ^ distance);
   Tags last_moved = hit - (hit == none); // a miss moves every way
   for (UWord i = n_vectors - 1; i > 0; i--, ranks += (Int)TAGS_IN_VECTOR) {
      Tags stays = last_moved > ranks, before = *(const Unaligned*)((const Int*)&ways[i] - 1);
      ways[i] = (ways[i] & stays) | (before & ~stays);
   }
   Tags stays = last_moved > ranks, before = __builtin_shuffle(ways[0], wanted, lanes - 1);
   ways[0] = (ways[0] & stays) | (before & ~stays);
   return hit[0] == 0;
}

// The same for a set that would be mostly padding, and so has none. Valgrind takes the last level
// of some processors to have two ways, and millions of sets.
ALWAYS_INLINE Bool cache_small_set_misses(const Cache* cache, UWord line)
{
   Int *ways = cache_set(cache, line, cache->tags_per_set), moved = cache_tag(line);
   Bool is_found = False;
   for (UWord i = 0; i < cache->tags_per_set; i++) {
      Int held = ways[i];
      ways[i] = is_found ? held : moved;
      is_found |= held == cache_tag(line);
      moved = held;
   }
   return !is_found;
}

ALWAYS_INLINE Bool cache_line_misses(const Cache* cache, UWord line)
{
   enum { USUAL_TAGS = 16 };
   return cache->tags_per_set == USUAL_TAGS ? cache_set_misses(cache, line, USUAL_TAGS)
          : cache->tags_per_set < MOST_TAGS_IN_VECTOR
             ? cache_small_set_misses(cache, line)
             : cache_set_misses(cache, line, cache->tags_per_set);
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
