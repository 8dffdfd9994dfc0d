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
   Tags4 last_ways; // all ones for the ways that exist in a set's last vector
   Tags4* tags;     // for each set, most recent first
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
ALWAYS_INLINE Bool cache_line_misses(const Cache* cache, UWord line)
{
   const Tags4 none = {0}, up_one = {4, 0, 1, 2}, up_two = {4, 4, 0, 1}, last = {3, 3, 3, 3};
   const Tags4 wanted = none + (Int)(line + (line >> 32) * 0x9e3779b1 + 1);
   Tags4 *ways = cache_set(cache, line), *end = ways + cache->vectors_per_set;
   Tags4 carried = wanted & (Tags4){-1}, found = none, moved;
   do {
      Tags4 old = *ways, hit = old == wanted;
      hit |= __builtin_shuffle(hit, none, up_one);
      hit |= __builtin_shuffle(hit, none, up_two);
      Tags4 stays = __builtin_shuffle(hit, none, up_one) | found;
      moved = (old & stays) | ((__builtin_shuffle(old, none, up_one) | carried) & ~stays);
      *ways = moved;
      found |= __builtin_shuffle(hit, last);
      carried = __builtin_shuffle(old, none, (Tags4){3, 4, 5, 6});
   } while (++ways != end);
   ways[-1] = moved & cache->last_ways;
   return found[0] == 0;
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
