// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/statistics.h"

#include "base/per_thread.h"
#include "engine/costs/partition.h"

static ULong executions_in(UInt lane)
{
   ULong count = 0, *const *planes = counters_in_lane(lane);
   for (UInt id = 0; id < function_count(); id++)
      for (const Run* run = function_with_id(id)->runs; run; run = run->next_in_function)
         for (Role role = 0; role < N_ROLES; role++)
            count += planes[role][run->slot];
   return count;
}

Statistics statistics_gather(void)
{
   Statistics sum = {function_count(), .executed_runs = executions_in(0)};
   FOR_EACH_THREAD (tid)
      sum.executed_runs += partition_has_thread(tid) ? executions_in(tid) : 0;
   for (UInt id = 0; id < function_count(); id++) {
      const Function* function = function_with_id(id);
      for (const Run* run = function->runs; run; run = run->next_in_function)
         sum.runs++;
      for (const Spot* spot = function->spots; spot; spot = spot->next_in_function) {
         sum.spots++;
         for (const Edge* edge = spot->edges; edge; edge = edge->next_in_spot) {
            sum.edges++;
            sum.hooked_edges += edge->n_hooks > 0;
            sum.calls += edge->calls;
         }
      }
   }
   return sum;
}

void statistics_print(void)
{
   Statistics sum = statistics_gather();
   VG_(dmsg)
   ("gccost: %'llu functions, %'llu runs, %'llu spots\n", sum.functions, sum.runs, sum.spots);
   VG_(dmsg)("gccost: %'llu edges, %'llu of them with hooks\n", sum.edges, sum.hooked_edges);
   VG_(dmsg)
   ("gccost: %'llu runs executed and %'llu calls since the last dump\n", sum.executed_runs,
    sum.calls);
}
