// SPDX-License-Identifier: GPL-2.0-or-later
// Everything that has been measured, gathered for the profile and the summary.
#ifndef GCCOST_RESULTS_H
#define GCCOST_RESULTS_H

#include "causes/causes.h"
#include "engine/costs/snapshot.h"
#include "ffi/audit.h"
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
   Audit audit;
   Causes causes;
   Bool ends_in_untraced_exec;
} Results;

void results_gather(Results* results, Occasion occasion);

// Replaces the costs. The arguments are as for snapshot_take.
void results_take_costs(Results* results, ThreadId thread, Bool by_instruction);

void results_release(Results* results);

const HChar* results_site_name(const Results* results, const Site* site);

// Starts the measurements of the whole process again, and the costs of one thread or, for
// VG_INVALID_THREADID, of all. What is in the heaps is still followed.
void results_zero(ThreadId thread);

// In a forked child: as well as zeroing, disowns what the parent made.
void results_forget(ThreadId survivor);

#endif
