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

// A small set would be mostly padding. Valgrind takes the last level of some processors to have two
// ways, and millions of sets.
static Bool suits_vectors(CacheShape shape)
{
   return shape.ways > MOST_TAGS_IN_VECTOR / 4 && shape.ways < 1 << 15;
}

static UWord tags_per_set(CacheShape shape)
{
   return suits_vectors(shape) ? VG_ROUNDUP(shape.ways, MOST_TAGS_IN_VECTOR) : shape.ways;
}

SizeT cache_storage_size(CacheShape shape)
{
   return shape.size / shape.line_size / shape.ways * tags_per_set(shape) * sizeof(LongTag);
}

void cache_init(Cache* cache, CacheShape shape, void* storage)
{
   UWord n_sets = shape.size / shape.line_size / shape.ways;
   Bool is_short = suits_vectors(shape);
   *cache = (Cache){.line_bits = __builtin_ctz(shape.line_size),
                    .set_bits = __builtin_ctzl(n_sets),
                    .n_ways = shape.ways,
                    .set_mask = n_sets - 1,
                    .tags_per_set = tags_per_set(shape),
                    .usual_tag_mask = (1UL << USUAL_ADDRESS_BITS) / shape.line_size / n_sets - 1,
                    .most_short_tag = is_short ? (ShortTag)-1 : 0,
                    .bytes_per_set =
                       tags_per_set(shape) * (is_short ? sizeof(ShortTag) : sizeof(LongTag)),
                    .tags = storage};
   for (UInt way = 0; way < MOST_TAGS_IN_VECTOR; way++)
      cache->first_ranks[way] = (Short)(shape.ways - way);
}

void cache_empty(Cache* cache)
{
   VG_(memset)(cache->tags, 0, (cache->set_mask + 1) * cache->bytes_per_set);
}

static void lengthen_tags(Cache* cache)
{
   for (UWord i = (cache->set_mask + 1) * cache->tags_per_set; i-- > 0;)
      ((LongTag*)cache->tags)[i] = ((const ShortTag*)cache->tags)[i];
   cache->bytes_per_set = cache->tags_per_set * sizeof(LongTag);
   cache->most_short_tag = 0;
}

// A tag that is still too long is hashed. None is, for an address below 128 GiB.
Bool cache_long_set_misses(Cache* cache, UWord line)
{
   if (cache->most_short_tag > 0)
      lengthen_tags(cache);
   UWord whole = cache_tag(cache, line);
   LongTag *ways = cache_set(cache, line), tag = whole + (whole >> 32) * 0x9e3779b1, moved = tag;
   Bool is_found = False;
   for (LongTag *way = ways, *end = ways + cache->n_ways; way != end; way++) {
      LongTag held = *way;
      *way = is_found ? held : moved;
      is_found |= held == tag;
      moved = held;
   }
   return !is_found;
}
