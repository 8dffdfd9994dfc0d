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

// Each way holds a *tag*, which tells its line from the others of its set, or 0 if it is empty. The
// tags take a large part of the host's own cache, so they are short for as long as they fit.
typedef UShort ShortTag;
typedef UInt LongTag;

// Some ways of a set, as many as the file that includes this can work on at once.
typedef Short Tags __attribute__((vector_size(VECTOR_SIZE)));
enum { TAGS_IN_VECTOR = VECTOR_SIZE / sizeof(ShortTag), MOST_TAGS_IN_VECTOR = 16 };

typedef struct {
   // Of the first ways. A set's ways are counted down to 1, and its padding has less.
   Short first_ranks[MOST_TAGS_IN_VECTOR] __attribute__((aligned(32)));
   UInt line_bits, set_bits, n_ways;
   UWord set_mask, tags_per_set;
   UWord usual_tag_mask; // the bits that a tag has in Valgrind's usual range of addresses
   UWord most_short_tag; // 0 once the tags are long
   UWord bytes_per_set;
   void* tags; // for each set, most recent first
} Cache;

// Parses "SIZE,WAYS,LINE_SIZE". Returns NULL, or what is wrong.
const HChar* cache_shape_parse(const HChar* text, CacheShape* shape);
const HChar* cache_shape_problem(CacheShape shape);

// The closest shape of the same size whose number of sets is a power of two.
CacheShape cache_shape_rounded(CacheShape shape);

// `storage` is zeroed and aligned for a vector, and has cache_storage_size bytes.
SizeT cache_storage_size(CacheShape shape);
void cache_init(Cache* cache, CacheShape shape, void* storage);
void cache_empty(Cache* cache);

// Valgrind keeps a program's stack at the top of the first 128 GiB, and the rest of it at the
// bottom. Turning that range round a little gives small tags to both.
ALWAYS_INLINE UWord cache_tag(const Cache* cache, UWord line)
{
   enum { TAGS_FOR_STACK = 1 << 13 };
   UWord tag = line >> cache->set_bits;
   return (((tag + TAGS_FOR_STACK) & cache->usual_tag_mask) | (tag & ~cache->usual_tag_mask)) + 1;
}

ALWAYS_INLINE void* cache_set(const Cache* cache, UWord line)
{
   return (UChar*)cache->tags + (line & cache->set_mask) * cache->bytes_per_set;
}

// Puts the tag first, and moves the ways before it up by one. No branch depends on the tags: where
// the hit is cannot be predicted, and a large cache's tags are themselves slow to arrive. `n_tags`
// is the cache's tags_per_set, as a constant where that is worth it.
ALWAYS_INLINE Bool cache_short_set_misses(const Cache* cache, Tags* ways, Short tag, UWord n_tags)
{
   typedef Tags Unaligned __attribute__((aligned(2)));
   static const Short numbers[MOST_TAGS_IN_VECTOR] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                      8, 9, 10, 11, 12, 13, 14, 15};
   const Tags none = {0}, lanes = *(const Unaligned*)numbers, wanted = none + tag;
   UWord n_vectors = n_tags / TAGS_IN_VECTOR;
   Tags ranks = *(const Tags*)cache->first_ranks, hit = (ways[0] == wanted) & ranks;
   for (UWord i = 1; i < n_vectors; i++)
      hit |= (ways[i] == wanted) & (ranks -= (Short)TAGS_IN_VECTOR);
#pragma GCC unroll 4
   for (Short distance = 1; distance < TAGS_IN_VECTOR; distance *= 2)
      hit |= __builtin_shuffle(hit, lanes ^ distance);
   Tags last_moved = hit - (hit == none); // a miss moves every way
   for (UWord i = n_vectors - 1; i > 0; i--, ranks += (Short)TAGS_IN_VECTOR) {
      Tags stays = last_moved > ranks, before = *(const Unaligned*)((const Short*)&ways[i] - 1);
      ways[i] = (ways[i] & stays) | (before & ~stays);
   }
   Tags stays = last_moved > ranks, before = __builtin_shuffle(ways[0], none, lanes - 1);
   ways[0] = (ways[0] & stays) | ((before | (wanted & (lanes == none))) & ~stays);
   return hit[0] == 0;
}

// The same with long tags, which it first makes of short ones.
Bool cache_long_set_misses(Cache* cache, UWord line);

ALWAYS_INLINE Bool cache_line_misses(Cache* cache, UWord line)
{
   UWord tag = cache_tag(cache, line);
   if (UNLIKELY(tag > cache->most_short_tag))
      return cache_long_set_misses(cache, line);
   Tags* ways = cache_set(cache, line);
   return LIKELY(cache->tags_per_set == MOST_TAGS_IN_VECTOR)
             ? cache_short_set_misses(cache, ways, tag, MOST_TAGS_IN_VECTOR)
             : cache_short_set_misses(cache, ways, tag, cache->tags_per_set);
}

// `size` is at most a line.
ALWAYS_INLINE Bool cache_misses(Cache* cache, Addr address, UWord size)
{
   UWord first = address >> cache->line_bits, last = (address + size - 1) >> cache->line_bits;
   Bool missed = cache_line_misses(cache, first);
   if (UNLIKELY(last != first))
      missed |= cache_line_misses(cache, last);
   return missed;
}

#endif
