// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/gathering.h"

#include "base/per_thread.h"
#include "engine/costs/partition.h"
#include "output/analysis.h"
#include "output/counts.h"
#include "runtimes/described/rules.h"

void results_gather(Results* results, Occasion occasion)
{
   *results = (Results){.runtime = runtime_found(),
                        .knows_collector = rules_measure_collector(),
                        .missing_gc_functions = rules_missing_gc_functions()};
   EACH_ANALYSIS(gather, results, occasion);
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      results->knows_collections[kind] = counts_of(kind, &results->collections[kind]);
}

void results_take_costs(Results* results, ThreadId thread, Bool by_instruction)
{
   if (results->costs)
      snapshot_free(results->costs);
   results->costs = snapshot_take(runtime_decode_name, thread, by_instruction);
   for (Role role = 0; role < N_ROLES; role++)
      results->knows_role[role] =
         rules_measure(role) || !cost_is_zero(&results->costs->roles[role]);
}

void results_release(Results* results)
{
   if (results->costs)
      snapshot_free(results->costs);
   VG_(deleteXA)(results->missing_gc_functions);
}

void results_zero(ThreadId thread)
{
   EACH_ANALYSIS(zero);
   counts_zero();
   if (!partition_is_on)
      snapshot_zero_costs(ALL_THREADS);
   FOR_EACH_THREAD (tid)
      if (partition_has_thread(tid) && (thread == tid || thread == ALL_THREADS))
         snapshot_zero_costs(tid);
}

void results_forget(ThreadId survivor)
{
   EACH_ANALYSIS(forget);
   results_zero(ALL_THREADS);
   partition_keep_only(survivor);
}
