// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/stub_events.h"

#include "engine/stacks/stack.h"
#include "runtimes/described/collections.h"
#include "runtimes/ocaml/abi/amd64.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/tracing.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"
#include "runtimes/ocaml/stubs/accesses.h"
#include "runtimes/ocaml/stubs/carriers.h"

static StubControl control;

static void on_stub_entry(const Edge* edge, const Registers* registers)
{
   Call* call = ocaml_call_begin(edge->callee);
#pragma GCC unroll 6
   for (UInt i = 0; i < CALL_ARGUMENTS; i++)
      call->arguments[i] = guest_argument(registers, i);
   call->sp = guest_stack_pointer(registers);
   if (ocaml_layout.is_native)
      call->young_ptr = ocaml_young_ptr_in(registers);
   running_calls->has_released_runtime = False;
}

static void on_stub_return(const Edge* edge, const Registers* registers)
{
   if (registers && control.sees_heap)
      ocaml_check_result(edge, registers);
   ocaml_carriers_after_call(edge, registers);
   if (running_call->bytes_in | running_call->bytes_out)
      stub_listener->copied(edge->callee, running_call->bytes_in, running_call->bytes_out);
   ocaml_call_end();
}

static void on_callback(const Edge* edge, const Registers* registers)
{
   ocaml_carriers_before_callback();
   ocaml_call_begin(NULL);
}

static void on_callback_return(const Edge* edge, const Registers* registers)
{
   ocaml_call_end();
}

static void on_finaliser(const Edge* edge, const Registers* registers)
{
   UWord header = 0;
   Addr value = guest_argument(registers, 0);
   value_header(value, &header);
   SizeT size = header_words(header) * sizeof(UWord);
   Bool is_minor = edge->outer_role == ROLE_MINOR;
   ULong collection = ocaml_minors_done;
   if (!is_minor)
      collections_count(COLLECTION_MAJOR, &collection);
   Range contents = {value + sizeof(Addr), value + size};
   stub_listener->finaliser_begins(
      size > 0 && guest_is_readable(value, size) ? contents : (Range){0}, is_minor, collection);
}

static void on_finaliser_return(const Edge* edge, const Registers* registers)
{
   stub_listener->finaliser_ends();
}

static void on_root_added(const Edge* edge, const Registers* registers)
{
   if (running_call->id.stub)
      stub_listener->root_added(running_call->id.stub, guest_argument(registers, 0),
                                ocaml_root_call(edge) == ADDS_PLAIN_ROOT);
}

static void on_root_removed(const Edge* edge, const Registers* registers)
{
   stub_listener->root_removed(guest_argument(registers, 0));
}

// Of the runtime's primitives, only this one gives the program C memory to use as its own.
static Bool creates_bigarray(const Edge* edge)
{
   return ocaml_is_external_call(edge) && ocaml_runtime_function_is(edge->callee, "caml_ba_create");
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook stub = {on_stub_entry, on_stub_return},
                     callback = {on_callback, on_callback_return},
                     finaliser = {on_finaliser, on_finaliser_return},
                     root_added = {on_root_added, NULL}, root_removed = {on_root_removed, NULL};
   RootCall root_call = ocaml_root_call(edge);
   if (ocaml_is_stub_call(edge) || creates_bigarray(edge)) {
      Spot* caller = edge->user_spot ? edge->user_spot : stack_user_spot();
      ocaml_resolve_spot(caller, site_context_now());
      stub_listener->stub_edge(edge, caller->site);
      edge_add_hook(edge, &stub);
   } else if (edge->role == ROLE_PROGRAM && edge->outer_role != ROLE_PROGRAM) {
      edge_add_hook(edge, &callback);
   } else if (edge->role == ROLE_FINALISE &&
              custom_finaliser(guest_argument(registers, 0)) == edge->target) {
      edge_add_hook(edge, &finaliser);
   } else if (root_call != NO_ROOT_CALL) {
      edge_add_hook(edge, root_call == REMOVES_ROOT ? &root_removed : &root_added);
   }
}

// The runtime allocates for others only in caml_stat_alloc and its kin, and for Bigarrays.
static Bool is_own_allocation(const Edge* edge)
{
   enum { DEEPEST = 4 };
   const Function* outermost = edge->spot->function;
   if (!ocaml_is_in_runtime(outermost))
      return False;
   const Frame* frame = stack.top;
   for (; frame > stack.segment->frames && stack.top - frame < DEEPEST; frame--) {
      const Function* caller = frame->edge->spot->function;
      if (!ocaml_is_in_runtime(caller) || ocaml_origin(caller) == ORIGIN_INTERPRETER) {
         const HChar* name = frame->edge->callee->name ? frame->edge->callee->name : "";
         return !text_starts_with(name, "caml_ba_") &&
                !(text_starts_with(name, "caml_stat_") && ocaml_origin(caller) == ORIGIN_FOREIGN);
      }
   }
   return True;
}

static StubCall current_call(void)
{
   return running_call->id;
}

void ocaml_stub_events_init(Bool sees_heap)
{
   control = (StubControl){ocaml_variable("caml_gc_dispatch") != 0,
                           sees_heap,
                           ocaml_carriers_flush,
                           is_own_allocation,
                           current_call,
                           ocaml_trace,
                           ocaml_trace_from_root,
                           ocaml_trace_finalisable,
                           ocaml_trace_release,
                           ocaml_trace_from_data};
   stub_control = &control;
   ocaml_calls_init();
   // The arguments of a callback are checked while the stub is still the innermost call.
   if (sees_heap)
      ocaml_accesses_init();
   edges_observe(on_edge);
   ocaml_carriers_init(sees_heap);
}
