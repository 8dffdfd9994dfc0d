// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/cache.h"

static Bool is_power_of_two(ULong n)
{
   return n != 0 && (n & (n - 1)) == 0;
}

const HChar* cache_shape_problem(CacheShape shape)
{
   ULong set_size = (ULong)shape.ways * shape.line_size;
   if (!is_power_of_two(shape.line_size) || shape.line_size < SMALLEST_LINE)
      return "The line size must be a power of two, and at least 32.";
   if (set_size == 0 || shape.size % set_size != 0 || !is_power_of_two(shape.size / set_size))
      return "The number of sets, size / (ways * line size), must be a power of two.";
   if (shape.size == shape.line_size)
      return "The cache must hold more than one line.";
   return NULL;
}

const HChar* cache_shape_parse(const HChar* text, CacheShape* shape)
{
   UInt* fields[] = {&shape->size, &shape->ways, &shape->line_size};
   for (UInt i = 0; i < COUNT_OF(fields); i++) {
      HChar* end;
      Long value = VG_(strtoll10)(text, &end);
      if (end == text || end - text > 10 || *end != (i + 1 < COUNT_OF(fields) ? ',' : '\0') ||
          value <= 0 || value >= 1LL << 31)
         return "Give SIZE,WAYS,LINE_SIZE, each from 1 to 2147483647, such as 32768,8,64.";
      *fields[i] = (UInt)value;
      text = end + 1;
   }
   return cache_shape_problem(*shape);
}

CacheShape cache_shape_rounded(CacheShape shape)
{
   ULong set_size = (ULong)shape.ways * shape.line_size;
   if (set_size == 0 || shape.size < set_size)
      return shape;
   ULong sets = shape.size / set_size, fewer_sets = 1ULL << (63 - __builtin_clzll(sets));
   shape.ways = (UInt)((shape.ways * sets + fewer_sets / 2) / fewer_sets);
   shape.size = (UInt)(fewer_sets * shape.ways * shape.line_size);
   return shape;
}

static UWord tags_per_set(CacheShape shape)
{
   return shape.ways <= MOST_TAGS_IN_VECTOR / 2 ? shape.ways
                                                : VG_ROUNDUP(shape.ways, MOST_TAGS_IN_VECTOR);
}

SizeT cache_storage_size(CacheShape shape)
{
   return shape.size / shape.line_size / shape.ways * tags_per_set(shape) * sizeof(Int);
}

void cache_init(Cache* cache, CacheShape shape, void* storage)
{
   cache->line_bits = __builtin_ctz(shape.line_size);
   cache->set_mask = shape.size / shape.line_size / shape.ways - 1;
   cache->tags_per_set = tags_per_set(shape);
   for (UInt way = 0; way < MOST_TAGS_IN_VECTOR; way++)
      cache->first_ranks[way] = (Int)(shape.ways - way);
   cache->tags = storage;
}
