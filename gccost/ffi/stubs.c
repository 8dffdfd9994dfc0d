// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/stubs.h"

#include "pub_tool_hashtable.h"

typedef struct {
   const Edge* edge;
   const Site* caller; // NULL if the edge is in library code, and so serves many
} Call;

// The calls of one stub that one of the user's lines has led to.
typedef struct {
   VgHashNode node;
   const Function* stub;
   const Site* site;
   ULong through_library, direct;
} Caller;

StubIndex stubs_by_function;
static XArray* totals; // StubTotals*
static XArray* calls;  // Call
static VgHashTable* callers;

void stubs_init(void)
{
   totals = NEW_ARRAY(StubTotals*);
   calls = NEW_ARRAY(Call);
   callers = VG_(HT_construct)("gccost.callers");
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

static Caller* caller_of(const Function* stub, const Site* site)
{
   static Caller* recent;
   UWord key = (UWord)stub->id << 32 | site->id;
   if (recent && recent->node.key == key)
      return recent;
   recent = VG_(HT_lookup)(callers, key);
   if (!recent) {
      recent = NEW(Caller);
      *recent = (Caller){{NULL, key}, stub, site};
      VG_(HT_add_node)(callers, recent);
   }
   return recent;
}

void stubs_add_edge(const Edge* edge, const Site* caller)
{
   VG_(addToXA)(calls, &(Call){edge, caller});
}

void stubs_count_library_call(const Function* stub, const Site* caller)
{
   caller_of(stub, caller)->through_library += counters.counting != 0;
}

static void count_calls(void)
{
   FOR_EACH (StubTotals*, stub, totals) {
      (*stub)->calls = (*stub)->callers_calls = 0;
      (*stub)->caller = NULL;
   }
   FOR_EACH (const Call, call, calls) {
      stub_totals(call->edge->callee->id)->calls += call->edge->calls;
      if (call->caller)
         caller_of(call->edge->callee, call->caller)->direct += call->edge->calls;
   }
   VG_(HT_ResetIter)(callers);
   for (Caller* caller; (caller = VG_(HT_Next)(callers));) {
      StubTotals* stub = stub_totals(caller->stub->id);
      ULong own = caller->through_library + caller->direct;
      caller->direct = 0;
      if (!stub->caller || own > stub->callers_calls ||
          (own == stub->callers_calls && caller->site->id < stub->caller->id)) {
         stub->caller = caller->site;
         stub->callers_calls = own;
      }
   }
}

XArray* stubs_gather(void)
{
   count_calls();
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
   VG_(HT_ResetIter)(callers);
   for (Caller* caller; (caller = VG_(HT_Next)(callers));)
      caller->through_library = 0;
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
