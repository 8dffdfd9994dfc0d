// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/results.h"

#include "engine/costs/kernel.h"
#include "engine/costs/partition.h"
#include "output/counts.h"
#include "runtimes/described/rules.h"
#include "timeline/pauses.h"

void results_gather(Results* results, Occasion occasion)
{
   Bool may_trace = occasion != OCCASION_GLANCE, is_at_end = occasion == OCCASION_END;
   Causes causes = causes_gather(may_trace, is_at_end);
   Audit audit = audit_gather(may_trace, is_at_end);
   *results = (Results){.causes = causes,
                        .runtime = runtime_found(),
                        .knows_collector = rules_measure_collector(),
                        .missing_gc_functions = rules_missing_gc_functions(),
                        .audit = audit};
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
   if (results->causes.sites)
      VG_(deleteXA)(results->causes.sites);
   audit_release(&results->audit);
}

const HChar* results_site_name(const Results* results, const Site* site)
{
   return site_name(site, results->costs->names);
}

void results_zero(ThreadId thread)
{
   causes_zero();
   audit_zero();
   counts_zero();
   pauses_zero();
   kernel_zero();
   if (!partition_is_on)
      snapshot_zero_costs(VG_INVALID_THREADID);
   for (ThreadId tid = 1; tid < VG_N_THREADS; tid++)
      if (partition_has_thread(tid) && (thread == tid || thread == VG_INVALID_THREADID))
         snapshot_zero_costs(tid);
}

void results_forget(ThreadId survivor)
{
   causes_forget();
   audit_forget();
   results_zero(VG_INVALID_THREADID);
   partition_keep_only(survivor);
}
