// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/stub_events.h"

#include "engine/stacks/backtrace.h"
#include "heap/survey.h"
#include "runtimes/described/collections.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/surveying.h"
#include "runtimes/ocaml/heap/tracing.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/c_library.h"
#include "runtimes/ocaml/stubs/carriers.h"
#include "runtimes/ocaml/stubs/cells.h"
#include "runtimes/ocaml/stubs/externals.h"
#include "runtimes/ocaml/stubs/giving.h"
#include "runtimes/ocaml/stubs/rules.h"
#include "runtimes/ocaml/stubs/runtime_calls.h"
#include "runtimes/ocaml/stubs/runtime_variables.h"
#include "runtimes/ocaml/stubs/shadow.h"
#include "runtimes/ocaml/stubs/unheld_owners.h"
#include "runtimes/ocaml/stubs/unmarshalling.h"

static StubControl control;

// A stub's hook is given one of these, for its call's `is_noalloc`, or NULL if no rules apply.
static const Bool may_allocate = False, is_noalloc = True;

static void on_stub_entry(const Edge* edge, const Registers* registers, const void* data)
{
   Call* call = ocaml_call_begin(edge->callee, registers);
   if (ocaml_abi.is_native)
      call->young_ptr = ocaml_young_ptr_in(registers);
   if (data) {
      call->is_noalloc = *(const Bool*)data;
      ocaml_check_call(call, registers);
      if (UNLIKELY(edge->calls <= CALLS_WITH_OWNERS_CHECKED))
         ocaml_unheld_owners_begin(call);
   }
}

static void on_stub_return(const Edge* edge, const Registers* registers, const void* data)
{
   if (data)
      ocaml_check_call_end(edge, registers);
   ocaml_carriers_after_call(edge, registers);
   if (stub_listener_wants_end)
      stub_listener->call_ends(edge);
   if (UNLIKELY(survey_may_be_due()) && registers)
      ocaml_survey_after_stub(guest_result(registers));
   if (running_call()->bytes_in | running_call()->bytes_out)
      stub_listener->copied(edge->callee, running_call()->bytes_in, running_call()->bytes_out);
   stub_call_end();
}

static void on_callback(const Edge* edge, const Registers* registers, const void* data)
{
   ocaml_carriers_before_callback();
   ocaml_call_begin(NULL, NULL);
}

static void on_callback_return(const Edge* edge, const Registers* registers, const void* data)
{
   stub_call_end();
}

static void on_finaliser(const Edge* edge, const Registers* registers, const void* data)
{
   UWord header = 0;
   Addr value = guest_argument(registers, 0);
   value_header(value, &header);
   SizeT size = header_words(header) * sizeof(UWord);
   Bool is_minor = edge->outer_role == ROLE_MINOR;
   ULong collection = ocaml_minors_done;
   if (!is_minor)
      collections_count(COLLECTION_MAJOR, &collection);
   if (control.sees_heap)
      ocaml_giving_begin_finaliser(value);
   Range contents = {value + sizeof(Addr), value + size};
   stub_listener->finaliser_begins(
      size > 0 && guest_is_readable(value, size) ? contents : (Range){0}, is_minor, collection);
}

static void on_finaliser_return(const Edge* edge, const Registers* registers, const void* data)
{
   stub_listener->finaliser_ends();
   if (control.sees_heap)
      ocaml_giving_end_finaliser();
}

// `data` is not NULL for a shutdown.
static void on_heap_closing(const Edge* edge, const Registers* registers, const void* data)
{
   stub_listener->heap_closes(data != NULL);
}

static void on_heap_opening(const Edge* edge, const Registers* registers, const void* data)
{
   stub_listener->heap_opens();
}

// Of the runtime's primitives, only this one gives the program C memory to use as its own.
static Bool creates_bigarray(const Edge* edge)
{
   return ocaml_is_external_call(edge) && ocaml_runtime_function_is(edge->callee, "caml_ba_create");
}

static void on_library_call(const Edge* edge, const Registers* registers, const void* data)
{
   Spot* caller = frame_at(segment_running(), frame_innermost().depth - 1).user_spot;
   stub_listener->library_call(edge->callee, ocaml_site_of(caller));
}

static void note_caller(Edge* edge)
{
   static const Hook hook = {"stub's caller", HOOK_STUB, on_library_call, NULL};
   Spot* caller = stub_calling_spot(edge, NULL);
   if (caller)
      ocaml_resolve_spot(caller, site_context_now());
   else
      edge_add_hook(edge, &hook, NULL);
   stub_listener->stub_edge(edge, caller ? spot_site(caller) : NULL);
}

// Native code calls any other external through caml_c_call, which is glue.
static Bool is_declared_noalloc(const Edge* edge)
{
   for (const Edge* other = edge->spot->edges; other; other = other->next_in_spot)
      if (other->callee->glue == GLUE_CALLS)
         return False;
   return ocaml_abi.is_native;
}

static const Bool* checks_for(const Edge* edge)
{
   if (!control.sees_heap || !ocaml_is_stub_call(edge) || ocaml_is_threads_stub(edge->callee))
      return NULL;
   return is_declared_noalloc(edge) ? &is_noalloc : &may_allocate;
}

// The runtime's stores have no shadows, and it may store the good twin of a stale pointer.
static void on_cell_setter(const RuntimeCall* call)
{
   ocaml_cells_unset(guest_argument(call->registers, 1));
   ocaml_cells_unset(guest_argument(call->registers, 2));
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook stub = {"stub", HOOK_STUB, on_stub_entry, on_stub_return};
   static const Hook callback = {"callback", HOOK_STUB, on_callback, on_callback_return};
   static const Hook finaliser = {"finaliser", HOOK_STUB, on_finaliser, on_finaliser_return};
   static const Hook compaction = {"look for leaks", HOOK_STUB, on_heap_closing, on_heap_opening};
   static const Hook shutdown = {"look for leaks", HOOK_STUB, on_heap_closing, NULL};

   if (ocaml_frees_heap(edge))
      edge_add_hook(edge, &shutdown, edge);
   else if (edge_enters_phase(edge, ROLE_COMPACT))
      edge_add_hook(edge, &compaction, NULL);
   if (ocaml_is_stub_call(edge) || creates_bigarray(edge)) {
      note_caller(edge);
      edge_add_hook(edge, &stub, checks_for(edge));
   } else if (edge->role == ROLE_PROGRAM && edge->outer_role != ROLE_PROGRAM) {
      edge_add_hook(edge, &callback, NULL);
   } else if (edge->role == ROLE_FINALISE && ocaml_calls_finaliser(edge, registers)) {
      edge_add_hook(edge, &finaliser, NULL);
   }
}

// The runtime allocates for others only in caml_stat_alloc and its kin, in its containers, and for
// Bigarrays. `call` is the one by which it was entered.
static AllocationUse use_within(const Edge* call)
{
   const HChar* name = call->callee->name ? call->callee->name : "";
   Bool is_from_c = ocaml_origin(call->spot->function) == ORIGIN_FOREIGN;
   if (text_starts_with(name, "caml_ba_") || (is_from_c && text_starts_with(name, "caml_stat_")))
      return FOR_PROGRAM;
   if (is_from_c &&
       (text_starts_with(name, "caml_ext_table_") || text_starts_with(name, "caml_skiplist_")))
      return FOR_TABLE;
   return ocaml_api_has(call->callee,
                        API_ADDS_PLAIN_ROOT | API_ADDS_GENERATIONAL_ROOT | API_MODIFIES_ROOT)
             ? FOR_COLLECTOR
             : FOR_RUNTIME;
}

static AllocationUse allocation_use(const Edge* returned)
{
   enum { DEEPEST = 4 };
   if (!ocaml_is_in_runtime(returned->spot->function))
      return FOR_PROGRAM;
   AllocationUse use = FOR_RUNTIME;
   FOR_EACH_FRAME (frame, segment_running()) {
      if (frame_innermost().depth - frame.depth == DEEPEST)
         break;
      const Function* caller = frame.edge->spot->function;
      if (!ocaml_is_in_runtime(caller) || ocaml_origin(caller) == ORIGIN_INTERPRETER) {
         use = use_within(frame.edge);
         break;
      }
   }
   Bool is_for_heap = returned->outer_role == ROLE_ALLOC || role_is_phase(returned->outer_role);
   return use == FOR_RUNTIME && (is_for_heap || !control.sees_heap) ? FOR_COLLECTOR : use;
}

static Bool is_in_heap(Addr address)
{
   return ocaml_heap_holds(address, 1);
}

static Bool has_finaliser(Addr operations)
{
   return operations_finaliser(operations) != 0;
}

void ocaml_stub_events_init(Bool sees_heap)
{
   control = (StubControl){.naked_pointer_rule = &naked_pointer_rule,
                           .sees_heap = sees_heap,
                           .tells_of_stubs = sees_heap,
                           .flush = ocaml_carriers_flush,
                           .allocation_use = allocation_use,
                           .is_in_heap = is_in_heap,
                           .visit_own_variables = sees_heap ? ocaml_visit_runtime_variables : NULL,
                           .has_finaliser = has_finaliser,
                           .trace = ocaml_trace,
                           .why_trace_failed = ocaml_why_trace_failed,
                           .trace_from_root = ocaml_trace_from_root,
                           .trace_finalisable = ocaml_trace_finalisable,
                           .trace_from_data = ocaml_trace_from_data};
   stub_control = &control;
   ocaml_calls_init();
   if (sees_heap) {
      stub_listener->owners_are_seen();
      ocaml_runtime_calls_init();
      ocaml_cells_init();
      ocaml_shadow_init();
      ocaml_accesses_init();
      ocaml_c_library_init();
      ocaml_unheld_owners_init();
      ocaml_externals_init();
      ocaml_runtime_variables_init();
      ocaml_giving_init();
      ocaml_observe_runtime_calls(API_SETS_CELL, on_cell_setter);
      for (const FfiRule* const* rule = ocaml_ffi_rules; *rule; rule++)
         if ((*rule)->init)
            (*rule)->init();
   }
   edges_observe(STAGE_READ, on_edge);
   ocaml_carriers_init(sees_heap);
   ocaml_unmarshalling_init();
}
