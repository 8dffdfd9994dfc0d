// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/stubs.h"

typedef struct {
   const Edge* edge;
   const Source* caller;
} Caller;

static XArray* totals;  // StubTotals
static XArray* indexes; // UInt, by function id: an index plus 1
static XArray* callers; // Caller

void stubs_init(void)
{
   totals = NEW_ARRAY(StubTotals);
   indexes = NEW_ARRAY(UInt);
   callers = NEW_ARRAY(Caller);
}

StubTotals* stub_totals(UInt function_id)
{
   UInt* index = ARRAY_SLOT(UInt, indexes, function_id);
   if (UNLIKELY(!*index))
      *index = 1 + (UInt)VG_(addToXA)(totals, &(StubTotals){function_with_id(function_id)});
   return VG_(indexXA)(totals, *index - 1);
}

void stubs_add_edge(const Edge* edge, const Source* caller)
{
   VG_(addToXA)(callers, &(Caller){edge, caller});
}

static Int compare_by_calls(const void* a, const void* b)
{
   return compare_words(((const Caller*)a)->edge->calls, ((const Caller*)b)->edge->calls);
}

XArray* stubs_gather(void)
{
   FOR_EACH (StubTotals, stub, totals)
      stub->calls = 0;
   VG_(setCmpFnXA)(callers, compare_by_calls);
   VG_(sortXA)(callers);
   FOR_EACH (const Caller, caller, callers) {
      StubTotals* stub = stub_totals(caller->edge->callee->id);
      stub->calls += caller->edge->calls;
      stub->caller = caller->caller;
   }
   XArray* used = NEW_ARRAY(StubTotals);
   FOR_EACH (const StubTotals, stub, totals) {
      if (stub->calls == 0 && stub->objects == 0)
         continue;
      function_with_id(stub->function->id)->is_always_listed = True;
      stub->caller->function->is_always_listed = True;
      VG_(addToXA)(used, stub);
   }
   return used;
}

void stubs_narrow_to_interval(XArray* stubs)
{
   for (Word i = VG_(sizeXA)(stubs) - 1; i >= 0; i--) {
      StubTotals* stub = VG_(indexXA)(stubs, i);
      ULong gone = VG_MIN(stub->freed_at_zeroing, stub->fates[FATE_FREED]);
      stub->objects -= gone;
      stub->fates[FATE_FREED] -= gone;
      stub->carried_objects = stub->objects_at_zeroing - gone;
      if (stub->calls == 0 && stub->objects == 0)
         VG_(removeIndexXA)(stubs, i);
   }
}

void stubs_zero(void)
{
   FOR_EACH (StubTotals, stub, totals) {
      ULong freed = stub->fates[FATE_FREED];
      *stub = (StubTotals){stub->function,
                           .objects = stub->objects,
                           .fates[FATE_FREED] = freed,
                           .objects_at_zeroing = stub->objects,
                           .freed_at_zeroing = freed,
                           .declares_other = stub->declares_other};
   }
}

void stubs_forget(void)
{
   array_clear(totals);
   array_clear(indexes);
}
