// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/stubs.h"

typedef struct {
   const Edge* edge;
   const Site* caller;
} Caller;

StubIndex stubs_by_function;
static XArray* totals;  // StubTotals*
static XArray* callers; // Caller

void stubs_init(void)
{
   totals = NEW_ARRAY(StubTotals*);
   callers = NEW_ARRAY(Caller);
}

StubTotals* stubs_add(UInt function_id)
{
   StubIndex* index = &stubs_by_function;
   if (function_id >= index->length) {
      UInt length = 2 * function_id + 1;
      index->totals = VG_(realloc)("gccost.stubs", index->totals, length * sizeof(StubTotals*));
      while (index->length < length)
         index->totals[index->length++] = NULL;
   }
   StubTotals* stub = NEW(StubTotals);
   stub->function = function_with_id(function_id);
   VG_(addToXA)(totals, &stub);
   return index->totals[function_id] = stub;
}

void stubs_add_edge(const Edge* edge, const Site* caller)
{
   VG_(addToXA)(callers, &(Caller){edge, caller});
}

static Int compare_by_calls(const void* a, const void* b)
{
   return compare_words(((const Caller*)a)->edge->calls, ((const Caller*)b)->edge->calls);
}

XArray* stubs_gather(void)
{
   FOR_EACH (StubTotals*, stub, totals)
      (*stub)->calls = 0;
   VG_(setCmpFnXA)(callers, compare_by_calls);
   VG_(sortXA)(callers);
   FOR_EACH (const Caller, caller, callers) {
      StubTotals* stub = stub_totals(caller->edge->callee->id);
      stub->calls += caller->edge->calls;
      stub->caller = caller->caller;
   }
   XArray* used = NEW_ARRAY(StubTotals);
   FOR_EACH (StubTotals*, each, totals) {
      const StubTotals* stub = *each;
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
   FOR_EACH (StubTotals*, each, totals) {
      StubTotals* stub = *each;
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
   FOR_EACH (StubTotals*, stub, totals)
      VG_(free)(*stub);
   array_clear(totals);
   stubs_by_function.length = 0;
}
