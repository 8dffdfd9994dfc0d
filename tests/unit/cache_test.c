// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/first_level.h"
#include "unit.h"

#include <stdlib.h>

// The plainest model there is: every line remembers when it was last used.
typedef struct {
   UWord line;
   ULong last_used;
} Slot;

static Bool reference_misses(Slot* slots, CacheShape shape, UWord line)
{
   static ULong now;
   Slot* set = slots + line % (shape.size / shape.line_size / shape.ways) * shape.ways;
   Slot* chosen = set;
   for (Slot* slot = set; slot < set + shape.ways && chosen->line != line; slot++)
      if (slot->line == line || slot->last_used < chosen->last_used)
         chosen = slot;
   Bool missed = chosen->line != line;
   *chosen = (Slot){line, ++now};
   return missed;
}

// Calls the first level only where generated code would. Two lines of one access are used at once,
// which leaves their order open if they share a set, so here the second comes a moment later.
static Bool guarded_misses(FirstLevel* cache, Addr address, UWord size, Long now)
{
   UWord line_size = cache->shape.line_size, in_first_line = line_size - address % line_size;
   if (cache->set_mask == 0 && size > in_first_line) {
      Bool missed = guarded_misses(cache, address, in_first_line, now);
      return guarded_misses(cache, address + in_first_line, size - in_first_line, now + 1) | missed;
   }
   Way* way = *first_level_hint(cache, address);
   if (address - way->line > line_size - size)
      return first_level_misses(cache, address, size, now);
   way->time = now;
   return False;
}

static void agrees_with_reference(CacheShape shape)
{
   enum { ACCESSES = 20000 };
   Cache cache;
   cache_init(&cache, shape, calloc(cache_storage_size(shape), 1));
   static Way* hints[MOST_HINTS];
   FirstLevel first_level;
   first_level_init(&first_level, shape, calloc(shape.size / shape.line_size, sizeof(Way)), hints);
   Slot* slots = calloc(shape.size / shape.line_size, sizeof(Slot));
   Bool was_short = False;
   UInt misses = 0, disagreements = 0;
   for (UInt i = 0; i < ACCESSES; i++) {
      // The regions differ only in their high bits, so they share hints. The last comes late, when
      // the cache is full of short tags, and needs long ones.
      const Addr regions[] = {0, (1UL << 37) - (1 << 18) - 0x10000, 1UL << 46};
      Addr address =
         regions[random_below(i < ACCESSES / 2 ? 2 : 3)] + 0x10000 + random_below(shape.size);
      was_short |= i == ACCESSES / 2 - 1 && cache.most_short_tag > 0;
      UWord size = 1U << random_below(6);
      UWord first = address / shape.line_size, last = (address + size - 1) / shape.line_size;
      Bool expected = reference_misses(slots, shape, first);
      expected |= reference_misses(slots, shape, last);
      misses += expected;
      disagreements += cache_misses(&cache, address, size) != expected;
      disagreements += guarded_misses(&first_level, address, size, 2 * i + 1) != expected;
   }
   CHECK(disagreements == 0);
   CHECK(cache.most_short_tag == 0 && (was_short || shape.ways <= 4));
   CHECK(misses > ACCESSES / 10 && misses < ACCESSES * 9 / 10);
   free(first_level.ways);
   free(slots);
   free(cache.tags);
}

// A host's cache may have any number of sets.
static void rounds_to_a_valid_shape(CacheShape host)
{
   CacheShape shape = cache_shape_rounded(host);
   CHECK_TEXT(cache_shape_problem(shape), NULL);
   CHECK(shape.line_size == host.line_size && shape.ways >= host.ways);
   CHECK(labs((long)shape.size - host.size) <= shape.size / shape.ways / 2);
}

void test_cache(void)
{
   for (UInt i = 0; i < 60; i++) {
      UInt ways = i < 24 ? i + 1 : 1 + random_below(24), line_size = 32U << random_below(3);
      UInt sets = (ways == 1 ? 2U : 1U) << random_below(7);
      CacheShape shape = {sets * ways * line_size, ways, line_size};
      CHECK_TEXT(cache_shape_problem(shape), NULL);
      agrees_with_reference(shape);
      rounds_to_a_valid_shape(
         (CacheShape){(2 + random_below(100000)) * ways * line_size, ways, line_size});
   }

   CacheShape shape;
   CHECK_TEXT(cache_shape_parse("49152,12,64", &shape), NULL);
   CHECK(shape.size == 49152 && shape.ways == 12 && shape.line_size == 64);
   const char* bad[] = {"",           "1024",       "1024,2",         "1024,2,64,", "1024,0,64",
                        "-1024,2,64", "1000,2,64",  "1024,2,48",      "1024,2,16",  "64,1,64",
                        "3072,4,64",  "1024,2,64k", "4294967296,2,64"};
   for (UInt i = 0; i < COUNT_OF(bad); i++)
      CHECK(cache_shape_parse(bad[i], &shape) != NULL);

   shape = cache_shape_rounded((CacheShape){12 << 20, 16, 64});
   CHECK(shape.size == 12 << 20 && shape.ways == 24);
}
