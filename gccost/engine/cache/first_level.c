// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/first_level.h"

// With fewer, lines take each other's too often; with more, they crowd the host's cache.
enum { USUAL_HINTS = 1 << 12 };

static UWord lines_in(CacheShape shape)
{
   return shape.size / shape.line_size;
}

void first_level_init(FirstLevel* cache, CacheShape shape, Way* ways, Way** hints)
{
   UWord n_lines = lines_in(shape), n_hints = USUAL_HINTS;
   while (n_hints < 8 * n_lines && n_hints < MOST_HINTS)
      n_hints *= 2;
   tl_assert(n_hints >= n_lines / shape.ways); // so that lines which share one also share a set
   *cache = (FirstLevel){shape,
                         .line_bits = __builtin_ctz(shape.line_size),
                         .set_mask = n_lines / shape.ways - 1,
                         .hint_mask = n_hints - 1,
                         .ways = ways,
                         .hints = hints};
   first_level_empty(cache);
}

void first_level_empty(FirstLevel* cache)
{
   for (UWord i = 0; i < lines_in(cache->shape); i++)
      cache->ways[i] = (Way){0, -1};
   for (UWord i = 0; i <= cache->hint_mask; i++)
      cache->hints[i] = &cache->ways[(i & cache->set_mask) * cache->shape.ways];
}
