// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/phases.h"

#include "base/observers.h"
#include "base/per_thread.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/rules.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"

static const Binary* runtime;

// A C finaliser is whatever the runtime calls with a custom block that names it as such.
// OCaml 5 also sweeps, and so finalises, while it allocates.
static void notice_finaliser(Edge* edge, const Registers* registers)
{
   if (edge->spot->function->binary == runtime &&
       (role_is_phase(edge->outer_role) || edge->outer_role == ROLE_ALLOC) &&
       ocaml_calls_finaliser(edge, registers))
      edge->role = ROLE_FINALISE;
}

// OCaml 4: two functions drive the major collector, and caml_gc_phase says what they will do next.
// The work is in their callees, so it is read on entry, and before and after each call.

static Addr phase_variable; // as linked
static OBSERVERS(void) marking_end_observers;

void ocaml4_observe_marking_end(void (*observer)(void))
{
   OBSERVE(marking_end_observers, observer);
}

static void follow_phase(const Edge* edge, const Registers* registers, const void* data)
{
   enum { PHASE_SWEEP = 2, PHASE_IDLE = 3 };
   static UInt previous = PHASE_IDLE;
   static const Role roles[] = {ROLE_MARK, ROLE_WEAK, ROLE_SWEEP, [PHASE_IDLE] = ROLE_ENTRY};
   Addr address = phase_variable + runtime->bias;
   UInt phase = guest_is_readable(address, sizeof(UInt)) ? *(const UInt*)address : ~0U;
   if (phase >= COUNT_OF(roles))
      return;
   if (phase != previous && phase == PHASE_IDLE)
      collections_add(COLLECTION_MAJOR);
   if (phase != previous && phase == PHASE_SWEEP)
      NOTIFY(marking_end_observers);
   previous = phase;
   stack_set_role(roles[phase]);
}

Bool ocaml_drives_major_collector(const Function* function)
{
   return ocaml_runtime_function_is(function, "caml_major_collection_slice") ||
          ocaml_runtime_function_is(function, "caml_finish_major_cycle");
}

static void notice_major_driver(Edge* edge, const Registers* registers)
{
   static const Hook on_entry = {"read caml_gc_phase", HOOK_ROLE, follow_phase, NULL};
   static const Hook on_return = {"read caml_gc_phase", HOOK_ROLE, NULL, follow_phase};
   Bool inherits =
      ocaml_drives_major_collector(edge->spot->function) && edge->role == edge->outer_role;
   if (ocaml_drives_major_collector(edge->callee) || inherits)
      edge_add_hook(edge, &on_entry, NULL);
   if (ocaml_drives_major_collector(edge->spot->function))
      edge_add_hook(edge, &on_return, NULL);
}

// OCaml 5: one domain asks all to run a static function. That function does the work of the phase
// that asked, on every domain. What surrounds it is waiting, if there is anyone to wait for.

static Addr domain_count_variable; // as linked
static Addr* handlers;             // by thread: the function that it last asked all to run

Bool ocaml_requests_stop(const Function* function)
{
   static const HChar* const names[] = {"caml_try_run_on_all_domains",
                                        "caml_try_run_on_all_domains_async",
                                        "caml_try_run_on_all_domains_with_spin_work", NULL};
   return ocaml_runtime_function_among(function, names);
}

static Bool has_several_domains(void)
{
   return domain_count_variable && guest_pointer_at(domain_count_variable + runtime->bias) > 1;
}

// The leader calls the handler straight from its request. The others do from stw_handler, even
// while they have a request of their own on the stack, which then fails.
Bool ocaml_follows_stop(void)
{
   if (!has_several_domains())
      return False;
   FOR_EACH_FRAME (frame, segment_running())
      if (frame.edge->target == handlers[thread_running()])
         return !ocaml_requests_stop(frame.edge->spot->function);
      else if (ocaml_origin(frame.edge->callee) == ORIGIN_OCAML)
         break;
   return True;
}

static void on_stop_request(const Edge* edge, const Registers* registers, const void* data)
{
   Bool has_mode_argument =
      ocaml_runtime_function_is(edge->callee, "caml_try_run_on_all_domains_with_spin_work") &&
      binary_mapping_at(guest_argument(registers, 0)).binary != runtime;
   Addr handler = guest_argument(registers, has_mode_argument ? 1 : 0);
   handlers[thread_running()] = handler;
   if (!role_is_phase(edge->outer_role) || edge->outer_role == ROLE_WAIT ||
       binary_mapping_at(handler).binary != runtime)
      return;
   rules_set_phase(function_at(handler).function, edge->outer_role);
   if (has_several_domains())
      stack_set_role(ROLE_WAIT);
}

static void notice_stop_request(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"stop the world", HOOK_ROLE, on_stop_request, NULL};
   if (edge->is_entry && ocaml_requests_stop(edge->callee))
      edge_add_hook(edge, &hook, NULL);
}

void ocaml_phases_init(const Binary* binary)
{
   runtime = binary;
   edges_observe(STAGE_ORIGIN, notice_finaliser);
   const Symbol* domain_count = binary_find_symbol(binary, "caml_num_domains_running");
   const Symbol* phase = binary_find_symbol(binary, "caml_gc_phase");
   if (domain_count) {
      domain_count_variable = domain_count->address;
      handlers = NEW_PER_THREAD(Addr);
      edges_observe(STAGE_READ, notice_stop_request);
   } else if (phase && ocaml_abi.has_collector_of_4) {
      phase_variable = phase->address;
      rules_declare_measured(ROLE_MARK);
      rules_declare_measured(ROLE_WEAK);
      rules_declare_measured(ROLE_SWEEP);
      collections_declare_counted(COLLECTION_MAJOR);
      edges_observe(STAGE_READ, notice_major_driver);
   }
}
