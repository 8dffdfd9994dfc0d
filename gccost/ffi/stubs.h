// SPDX-License-Identifier: GPL-2.0-or-later
// The totals for each stub.
#ifndef GCCOST_STUBS_H
#define GCCOST_STUBS_H

#include "runtimes/stub_events.h"

typedef enum { FATE_LIVE, FATE_AWAITING_GC, FATE_FREED, FATE_LEAKED, N_FATES } Fate;

// C memory that finalisers freed in one collection, and that was therefore all dead at once.
typedef struct {
   ULong collection, bytes;
} DeadBatch;

typedef struct {
   const Function* function;
   const Site* caller;  // the user's line that leads to most of its calls
   ULong callers_calls; // that line's
   ULong calls, objects, fates[N_FATES];
   ULong objects_at_zeroing, freed_at_zeroing;
   ULong carried_objects; // made before the last zeroing; set by stubs_narrow_to_interval
   ULong owned_bytes;     // the sum of each object's largest size
   ULong declared_bytes;  // by its objects
   Bool declares_other;   // some object declared no size, which makes declared_bytes meaningless

   // Every custom block that declares anything, whether or not it owns memory.
   ULong declarations, all_declared_bytes;
   double declared_cycles;
   ULong dependent_bytes, speed_adjustments; // of those, what was declared in a call of its own

   ULong bytes_in, bytes_out; // of the managed heap
   ULong plain_roots, generational_roots;
   ULong finalised, finaliser_instructions;
   ULong peak_dead_bytes;
   ULong waited;                       // the sum of the ages at which objects were finalised
   ULong awaiting_bytes, awaiting_age; // at the last gathering
   DeadBatch dead[2];                  // in a major cycle, and in a minor collection
} StubTotals;

void stubs_init(void);

typedef struct {
   StubTotals** totals; // NULL for a function that has none yet
   UInt length;
} StubIndex;

extern StubIndex stubs_by_function;
StubTotals* stubs_add(UInt function_id);

ALWAYS_INLINE StubTotals* stub_totals(UInt function_id)
{
   StubTotals* stub =
      function_id < stubs_by_function.length ? stubs_by_function.totals[function_id] : NULL;
   return LIKELY(stub != NULL) ? stub : stubs_add(function_id);
}

// These two are as in StubListener.
void stubs_add_edge(const Edge* edge, const Site* caller);
void stubs_count_library_call(const Function* stub, const Site* caller);

// A new array of StubTotals, in which objects and fates count from the start of the process.
XArray* stubs_gather(void);

// Leaves out the objects that were gone by the last zeroing, and the stubs that are then empty.
void stubs_narrow_to_interval(XArray* stubs);

void stubs_zero(void);
void stubs_forget(void);

#endif
