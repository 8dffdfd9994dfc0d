// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/first_level.h"

// With fewer, lines are set aside too often; with more, the table crowds the host's cache.
enum { USUAL_ENTRIES = 1 << 12 };

static UWord lines_in(CacheShape shape)
{
   return shape.size / shape.line_size;
}

void first_level_init(FirstLevel* cache, CacheShape shape, LineEntry* table)
{
   UWord n_lines = lines_in(shape), n_entries = USUAL_ENTRIES;
   while (n_entries < 8 * n_lines && n_entries < MOST_LINE_ENTRIES)
      n_entries *= 2;
   tl_assert(n_entries >= n_lines / shape.ways); // so that lines which share one also share a set
   *cache = (FirstLevel){shape,
                         .line_bits = __builtin_ctz(shape.line_size),
                         .set_mask = n_lines / shape.ways - 1,
                         .table_mask = n_entries - 1,
                         .table = table,
                         .ways = VG_(calloc)("gccost.ways", n_lines, sizeof(LineEntry*)),
                         .spares = VG_(calloc)("gccost.spares", n_lines, sizeof(LineEntry))};
   for (UWord i = 0; i < n_lines; i++)
      cache->ways[i] = &cache->spares[i];
}

void first_level_empty(FirstLevel* cache)
{
   for (UWord i = 0; i < lines_in(cache->shape); i++) {
      *cache->ways[i] = cache->spares[i] = (LineEntry){0};
      cache->ways[i] = &cache->spares[i];
   }
}

void first_level_set_aside(FirstLevel* cache, LineEntry** set, LineEntry* entry)
{
   LineEntry** way = set;
   while (*way != entry)
      way++;
   *way = &cache->spares[way - cache->ways];
   **way = *entry;
}
