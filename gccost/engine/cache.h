// SPDX-License-Identifier: GPL-2.0-or-later
// One level of cache, modelled as Callgrind does: set-associative, least recently used line out,
// and allocating on writes. An access that spans two lines touches both, and is one miss if either
// misses.
#ifndef GCCOST_CACHE_H
#define GCCOST_CACHE_H

#include "engine/support.h"

typedef struct {
   UInt size, ways, line_size;
} CacheShape;

typedef struct {
   CacheShape shape;
   UInt line_bits;
   UWord set_mask;
   UWord* lines; // `ways` line numbers for each set, most recent first
} Cache;

// Parses "SIZE,WAYS,LINE_SIZE". Returns NULL, or what is wrong.
const HChar* cache_shape_parse(const HChar* text, CacheShape* shape);
const HChar* cache_shape_problem(CacheShape shape);

// The closest shape of the same size whose number of sets is a power of two.
CacheShape cache_shape_rounded(CacheShape shape);

// `storage` is zeroed, and has cache_storage_size bytes.
SizeT cache_storage_size(CacheShape shape);
void cache_init(Cache* cache, CacheShape shape, void* storage);

ALWAYS_INLINE Bool cache_line_misses(const Cache* cache, UWord line)
{
   UWord* way = &cache->lines[(line & cache->set_mask) * cache->shape.ways];
   const UWord* end = way + cache->shape.ways;
   UWord carried = line;
   do {
      UWord displaced = *way;
      *way = carried;
      if (displaced == line)
         return False;
      carried = displaced;
   } while (++way != end);
   return True;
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
