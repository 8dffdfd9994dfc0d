// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/hierarchy.h"

#include "arch/platform.h"
#include "base/arena.h"
#include "base/core.h"
#include "engine/cache/accesses.h"

#include "pub_tool_machine.h"

FirstLevel hierarchy_instructions, hierarchy_data;
Cache hierarchy_last_level;

static CacheShape shapes[N_CACHES];
static Way* hints[CACHE_LL][MOST_HINTS]; // static, so that an instruction can hold their address

static CacheShape host_shape(CacheLevel level)
{
   static const VexCacheKind kinds[N_CACHES] = {INSN_CACHE, DATA_CACHE, UNIFIED_CACHE};
   static const CacheShape usual[N_CACHES] = {{USUAL_L1}, {USUAL_L1}, {USUAL_LL}};
   VexArchInfo host;
   VG_(machine_get_VexArchInfo)(NULL, &host);
   const VexCacheInfo* info = &host.hwcache_info;
   for (UInt i = 0; i < info->num_caches; i++) {
      const VexCache* cache = &info->caches[i];
      CacheShape shape =
         cache_shape_rounded((CacheShape){cache->sizeB, cache->assoc, cache->line_sizeB});
      if (cache->kind == kinds[level] &&
          cache->level == (level == CACHE_LL ? info->num_levels : 1) && !cache_shape_problem(shape))
         return shape;
   }
   return usual[level];
}

static void init_first_level(FirstLevel* cache, CacheLevel level)
{
   CacheShape shape = shapes[level];
   first_level_init(cache, shape, arena_allocate(shape.size / shape.line_size * sizeof(Way), 64),
                    hints[level]);
}

void hierarchy_init(const CacheShape wanted[N_CACHES])
{
   UInt smallest_line = ~0U;
   for (CacheLevel level = 0; level < N_CACHES; level++) {
      CacheShape shape = shapes[level] = wanted[level].size ? wanted[level] : host_shape(level);
      tl_assert(level == CACHE_LL || shape.size / shape.ways <= MAX_L1_WAY_SIZE);
      smallest_line = VG_MIN(smallest_line, shape.line_size);
   }
   cache_init(&hierarchy_last_level, shapes[CACHE_LL],
              core_map_dense(cache_storage_size(shapes[CACHE_LL])));
   init_first_level(&hierarchy_instructions, CACHE_I1);
   init_first_level(&hierarchy_data, CACHE_D1);
   accesses_init(smallest_line);
}

void hierarchy_empty(void)
{
   first_level_empty(&hierarchy_instructions);
   first_level_empty(&hierarchy_data);
   cache_empty(&hierarchy_last_level);
}

const HChar* hierarchy_name(CacheLevel level)
{
   static const HChar* const names[N_CACHES] = {"I1", "D1", "LL"};
   return names[level];
}

CacheShape hierarchy_shape(CacheLevel level)
{
   return shapes[level];
}
