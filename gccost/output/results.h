// SPDX-License-Identifier: GPL-2.0-or-later
// What has been measured at one moment, apart from what each analysis keeps for itself.
#ifndef GCCOST_RESULTS_H
#define GCCOST_RESULTS_H

#include "engine/costs/snapshot.h"
#include "heap/sites.h"
#include "output/ending.h"
#include "runtimes/described/runtime.h"

typedef enum {
   OCCASION_GLANCE, // the heap is not traced, so what is live or has leaked is unknown
   OCCASION_DUMP,
   OCCASION_END,
} Occasion;

typedef struct {
   Snapshot* costs;        // NULL until results_take_costs
   const Runtime* runtime; // NULL if none was recognised
   Bool knows_collector;   // by the runtime or by --gc-fn
   Bool knows_role[N_ROLES];
   Bool knows_collections[N_COLLECTIONS];
   ULong collections[N_COLLECTIONS];
   XArray* missing_gc_functions; // const HChar*
   Bool has_caused_cost;         // an analysis has charged the collector's work to lines
   Ending ending;
} Results;

// As the profile numbers it; 0 if it is not listed there.
static inline UInt results_function_number(const Results* results, const Function* function)
{
   return results->costs->functions[function->id].number;
}

static inline const HChar* results_site_name(const Results* results, const Site* site)
{
   return site_name(site, results->costs->names);
}

#endif
