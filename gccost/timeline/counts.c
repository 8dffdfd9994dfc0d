// SPDX-License-Identifier: GPL-2.0-or-later
#include "timeline/counts.h"

#include "engine/counters.h"
#include "engine/switches.h"
#include "runtimes/collections.h"

static ULong counted[N_COLLECTIONS], seen[N_COLLECTIONS];

static void catch_up(Bool was_collecting)
{
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
      ULong now;
      collections_count(kind, &now);
      counted[kind] += was_collecting ? now - seen[kind] : 0;
      seen[kind] = now;
   }
}

static void on_switch(void)
{
   catch_up(!counters.collecting);
}

void counts_init(void)
{
   switches_observe(on_switch);
}

Bool counts_of(Collection kind, ULong* count)
{
   catch_up(counters.collecting != 0);
   Bool is_known = collections_count(kind, count);
   *count = counted[kind];
   return is_known;
}

void counts_zero(void)
{
   catch_up(False);
   VG_(memset)(counted, 0, sizeof counted);
}
