// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/engine.h"

#include "base/core.h"
#include "engine/cache/miss_helpers.h"
#include "engine/costs/counters.h"
#include "engine/stacks/edge.h"
#include "engine/stacks/false_calls.h"
#include "engine/stacks/thread.h"
#include "engine/translate/instrument.h"
#include "engine/translate/snippet.h"

static Bool simulates_caches;

void engine_set_defaults(void)
{
   // Under the default scheduler, threads that spin while they wait for each other can livelock.
   core_prefer_fair_scheduling();
   instrument_configure_vex();
}

void engine_init(const CacheShape caches[N_CACHES], Bool prefers_ir)
{
   simulates_caches = caches != NULL;
   core_emulate_exclusive_accesses();
   binaries_init();
   positions_init();
   functions_init();
   counters_init();
   edges_init();
   false_calls_init();
   threads_init();
   snippets_init(prefers_ir);
   instrument_init(simulates_caches);
   if (simulates_caches) {
      hierarchy_init(caches);
      miss_helpers_choose(prefers_ir);
   }
}

Bool engine_simulates_caches(void)
{
   return simulates_caches;
}

UInt engine_event_count(void)
{
   return simulates_caches ? N_EVENTS : 1;
}
