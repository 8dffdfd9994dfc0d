// SPDX-License-Identifier: GPL-2.0-or-later
// Everything that has been measured, gathered for the profile and the summary.
#ifndef GCCOST_RESULTS_H
#define GCCOST_RESULTS_H

#include "causes/causes.h"
#include "engine/snapshot.h"
#include "ffi/audit.h"
#include "runtimes/runtime.h"

typedef struct {
   Snapshot* costs;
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

// Tracing the heap finds what is live and what has leaked.
void results_gather(Results* results, Bool may_trace);
void results_release(Results* results);

const HChar* results_source_name(const Results* results, const Source* source);

// Starts every measurement again from zero.
void results_zero(void);

#endif
