// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/counts.h"

#include "engine/costs/counters.h"
#include "engine/costs/switches.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/generations.h"

static ULong counted[N_COLLECTIONS], seen[N_COLLECTIONS];

static void catch_up(Bool was_counting)
{
   static const Runtime* counting; // a runtime that is loaded later may take its place
   if (counting != runtime_found()) {
      counting = runtime_found();
      VG_(memset)(seen, 0, sizeof seen);
      VG_(memset)(counted, 0, sizeof counted);
   }
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
      ULong now;
      collections_count(kind, &now);
      counted[kind] += was_counting ? now - seen[kind] : 0;
      seen[kind] = now;
   }
}

static void on_switch(void)
{
   catch_up(!counters.counting);
}

void counts_init(void)
{
   switches_observe(on_switch);
}

Bool counts_of(Collection kind, ULong* count)
{
   catch_up(counters.counting != 0);
   Bool is_known = collections_count(kind, count);
   *count = counted[kind];
   return is_known;
}

void counts_zero(void)
{
   catch_up(False);
   generations_zero();
   VG_(memset)(counted, 0, sizeof counted);
}
