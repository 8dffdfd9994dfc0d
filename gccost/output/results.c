// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/results.h"

#include "runtimes/collections.h"
#include "runtimes/rules.h"

void results_gather(Results* results, Bool may_trace)
{
   Causes causes = causes_gather(may_trace);
   Audit audit = audit_gather(may_trace);
   *results = (Results){.causes = causes,
                        .costs = snapshot_take(runtime_decode_name),
                        .runtime = runtime_found(),
                        .knows_collector = rules_measure_collector(),
                        .missing_gc_functions = rules_missing_gc_functions(),
                        .audit = audit};
   for (Role role = 0; role < N_ROLES; role++)
      results->knows_role[role] =
         rules_measure(role) || !cost_is_zero(&results->costs->roles[role]);
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      results->knows_collections[kind] = collections_count(kind, &results->collections[kind]);
}

void results_release(Results* results)
{
   snapshot_free(results->costs);
   VG_(deleteXA)(results->missing_gc_functions);
   if (results->causes.sources)
      VG_(deleteXA)(results->causes.sources);
   audit_release(&results->audit);
}

const HChar* results_source_name(const Results* results, const Source* source)
{
   return source->id == 0 ? "(no owner)"
          : source->name  ? source->name
                          : results->costs->names[source->function->id].text;
}

void results_zero(void)
{
   causes_zero();
   snapshot_zero_costs();
   collections_zero();
   audit_zero();
}
