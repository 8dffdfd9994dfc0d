// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/runtime_calls.h"

#include "base/observers.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/stubs/cells.h"
#include "runtimes/ocaml/stubs/local_roots.h"

enum { MOST_OBSERVERS = 24 };

typedef void CallObserver(const RuntimeCall* call);

typedef struct {
   UInt flags;
   CallObserver* observer;
} Interest;

// What is done for one function of the runtime. The lists end with NULL.
typedef struct {
   const ApiFunction* api;
   CallObserver *before[MOST_OBSERVERS], *after[MOST_OBSERVERS];
} Plan;

typedef struct {
   UInt due;
   void (*observer)(const Edge* returned, UWord result);
} DueObserver;

static XArray *call_interests, *return_interests; // Interest
static XArray* due_observers;                     // DueObserver
static XArray* plans;                             // Plan*, by function id
static OBSERVERS(UWord word, Provenance provenance) stale_root_observers;
static OBSERVERS(const Edge* edge, UWord result, Provenance provenance) result_observers;

static NOINLINE void settle(Call* call, const Edge* returned, UWord result)
{
   UInt due = call->due;
   call->due &= DUE_TO_THE_END;
   FOR_EACH (const DueObserver, each, due_observers)
      if (each->due & due)
         each->observer(returned, result);
}

static void mark_root(Addr cell, void* call)
{
   Provenance stored = ocaml_cells_mark_root(cell);
   if (UNLIKELY(provenance_is_stale(stored, ((const Call*)call)->epoch)) &&
       ((const Call*)call)->lock == LOCK_HELD)
      NOTIFY(stale_root_observers, *(const UWord*)cell, stored);
}

static void mark_root_quietly(Addr cell, void* context)
{
   ocaml_cells_mark_root(cell);
}

// Without the lock, OCaml 4's list of local roots is another thread's. It is then gone through once
// the lock is back.
static void end_epoch(Call* call)
{
   if (UNLIKELY(call->due))
      settle(call, NULL, 0);
   if (call->lock == LOCK_HELD && !ocaml_local_roots_visit(mark_root, call))
      ocaml_cells_forget();
   call->outside.minors = ocaml_minors_done;
   call->epoch = epoch_begin();
}

static void before_call(const Edge* edge, const Registers* registers, const void* data)
{
   const Plan* plan = data;
   Call* call = running_call();
   if (call->runtime_depth > 0 || call->lock == LOCK_UNKNOWN) {
      call->runtime_depth++;
      return;
   }
   RuntimeCall event = {edge, plan->api, registers};
   for (CallObserver* const* observer = plan->before; *observer; observer++)
      (*observer)(&event);
   call->outside.epoch = call->epoch;
   call->outside.young_ptr = ocaml_call_young_ptr();
   if (call->epoch && plan->api->flags & API_MAY_COLLECT)
      end_epoch(call);
   call->runtime_depth++;
#pragma GCC unroll 16
   for (UInt i = 0; i < N_CALLEE_SAVED_REGISTERS; i++)
      call->outside.callee_saved[i] = guest_callee_saved(shadows_of(registers), i);
}

// For a size of 0, an allocator returns a static atom at once.
static Bool has_made_nothing(const ApiFunction* api, UWord result, const Call* call)
{
   return api->flags & API_ALLOCATES && ocaml_call_young_ptr() == call->outside.young_ptr &&
          !value_is_in_heap(result);
}

static void after_call(const Edge* edge, const Registers* registers, const void* data)
{
   enum { EXCEPTION_BIT = 2 };
   const Plan* plan = data;
   Call* call = running_call();
   if (call->runtime_depth == 0 || --call->runtime_depth > 0 || !call->epoch || !registers)
      return;
   UWord result = guest_result(registers) & ~(UWord)EXCEPTION_BIT;
   if (call->epoch != call->outside.epoch) {
      if (UNLIKELY(!range_contains(running_domain->minor_heap, result)) &&
          has_made_nothing(plan->api, result, call)) {
         call->epoch = call->outside.epoch;
      } else {
         call->may_move = edge;
         call->fresh_end =
            ocaml_minors_done != call->outside.minors ? ~(Addr)0 : call->outside.young_ptr;
      }
   } else if (!plan->api->name && ocaml_call_young_ptr() > call->outside.young_ptr) {
      // It has emptied the minor heap, though api.c does not know that it may.
      ocaml_cells_forget();
      call->epoch = epoch_begin();
      call->may_move = edge;
      call->fresh_end = ~(Addr)0;
   } else if (range_contains(running_domain->minor_heap, result) &&
              !(plan->api->flags & API_TAKES_FIELD)) {
      call->fresh_end = VG_MAX(call->fresh_end, result + 1); // it may have made that
   }
   if (plan->api->flags & API_ACQUIRES_LOCK && !ocaml_local_roots_visit(mark_root_quietly, NULL))
      ocaml_cells_forget();
   Registers* shadows = shadows_of(registers);
   shadows_clear_scratch(shadows);
   shadows_set_callee_saved(shadows, call->outside.callee_saved);
   shadows_set_results(shadows, provenance_of_value(result, call->epoch),
                       provenance_of_value(guest_second_result(registers), call->epoch));
   RuntimeCall event = {edge, plan->api, registers};
   for (CallObserver* const* observer = plan->after; *observer; observer++)
      (*observer)(&event);
}

void ocaml_check_call_end(const Edge* edge, const Registers* registers)
{
   Call* call = running_call();
   UWord result = registers ? guest_result(registers) : 1;
   if (UNLIKELY(call->due))
      settle(call, edge, result);
   if (!registers ||
       (LIKELY(call->lock == LOCK_HELD) &&
        (result & 1 || guest_result(shadows_of(registers)) == (call->epoch | result))))
      return;
   NOTIFY(result_observers, edge, result, guest_result(shadows_of(registers)));
}

static void choose(CallObserver** chosen, const XArray* interests, UInt flags)
{
   tl_assert(VG_(sizeXA)(interests) < MOST_OBSERVERS);
   FOR_EACH (const Interest, interest, interests)
      if (interest->flags & flags)
         *chosen++ = interest->observer;
}

static const Plan* plan_for(const Function* function)
{
   Plan** plan = ARRAY_SLOT(Plan*, plans, function->id);
   if (!*plan) {
      *plan = NEW(Plan);
      (*plan)->api = ocaml_api_of(function);
      choose((*plan)->before, call_interests, (*plan)->api->flags);
      choose((*plan)->after, return_interests, (*plan)->api->flags);
   }
   return *plan;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"runtime is called", HOOK_RULE, before_call, after_call};
   const Function* caller = edge->spot->function;
   Bool may_be_c_thread = edge->outer_role == ROLE_PROGRAM && ocaml_api_of(edge->callee)->flags &&
                          ocaml_origin(caller) == ORIGIN_FOREIGN && !caller->is_library;
   if ((ocaml_is_called_by_stub(edge) || may_be_c_thread) && ocaml_is_in_runtime(edge->callee) &&
       edge->callee->glue == GLUE_NONE)
      edge_add_hook(edge, &hook, plan_for(edge->callee));
}

void ocaml_observe_runtime_calls(UInt flags, CallObserver* observer)
{
   VG_(addToXA)(call_interests, &(Interest){flags, observer});
}

void ocaml_observe_runtime_returns(UInt flags, CallObserver* observer)
{
   VG_(addToXA)(return_interests, &(Interest){flags, observer});
}

void ocaml_observe_stale_roots(void (*observer)(UWord word, Provenance provenance))
{
   OBSERVE(stale_root_observers, observer);
}

void ocaml_observe_due(UInt due, void (*observer)(const Edge* returned, UWord result))
{
   VG_(addToXA)(due_observers, &(DueObserver){due, observer});
}

void ocaml_observe_results(void (*observer)(const Edge* edge, UWord result, Provenance provenance))
{
   OBSERVE(result_observers, observer);
}

void ocaml_runtime_calls_init(void)
{
   call_interests = NEW_ARRAY(Interest);
   return_interests = NEW_ARRAY(Interest);
   due_observers = NEW_ARRAY(DueObserver);
   plans = NEW_ARRAY(Plan*);
   edges_observe(STAGE_READ, on_edge);
}
