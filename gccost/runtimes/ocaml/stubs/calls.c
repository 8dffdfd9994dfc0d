// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/calls.h"

#include "base/per_thread.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"

CallingThread* ocaml_calling_threads;
ULong ocaml_minors_done;
Provenance ocaml_latest_epoch = 1;

static XArray* thread_routines; // Addr, of the threads that stubs have made

// caml_c_call saves young_ptr in Caml_state, but a [@@noalloc] stub is called without it. Then the
// one that was in the register is newer, and so lower.
Addr ocaml_call_young_ptr(void)
{
   const Call* call = running_call();
   Addr state = running_domain->state;
   Addr saved = state ? *(const Addr*)(state + STATE_YOUNG_PTR) : 0;
   return call->young_ptr && ocaml_minors_done == call->minors_before
             ? VG_MIN(saved, call->young_ptr)
             : saved;
}

static void change_lock(Lock lock)
{
   if (running_call()->lock != LOCK_UNKNOWN)
      running_call()->lock = lock;
}

// A signal handler that raises leaves caml_enter_blocking_section with the lock still held.
static void after_release(const Edge* edge, const Registers* registers, const void* data)
{
   change_lock(registers ? LOCK_RELEASED : LOCK_HELD);
}

static void before_acquiring(const Edge* edge, const Registers* registers, const void* data)
{
   change_lock(LOCK_HELD);
}

static Bool is_outside_calls(void)
{
   return stub_calls.innermost == stub_calls.running->bottom;
}

// The threads library is not part of the runtime, but its work here is no more the user's.
static void before_registering(const Edge* edge, const Registers* registers, const void* data)
{
   running_call()->runtime_depth += is_outside_calls();
   running_call()->is_unregistered = False;
}

static void after_registering(const Edge* edge, const Registers* registers, const void* data)
{
   running_call()->runtime_depth -= is_outside_calls();
   if (is_outside_calls() && registers && (Int)guest_result(registers) != 0)
      running_call()->lock = LOCK_RELEASED;
}

// A new thread may be given the number of one that never unregistered.
static void forget_lock(const Edge* edge, const Registers* registers, const void* data)
{
   if (is_outside_calls() && thread_handler_depth() == 0)
      running_call()->lock = LOCK_UNKNOWN;
}

static Bool is_thread_routine(Addr address)
{
   FOR_EACH (const Addr, routine, thread_routines)
      if (*routine == address)
         return True;
   return False;
}

static void before_making_thread(const Edge* edge, const Registers* registers, const void* data)
{
   Addr routine = guest_argument(registers, 2);
   if (call_is_checked(running_call()) && !is_thread_routine(routine))
      VG_(addToXA)(thread_routines, &routine);
}

static void on_thread_start(const Edge* edge, const Registers* registers, const void* data)
{
   if (is_outside_calls() && running_call()->lock == LOCK_UNKNOWN) {
      running_call()->lock = LOCK_RELEASED;
      running_call()->is_unregistered = True;
   }
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook release = {"lock is released", HOOK_STATE, NULL, after_release};
   static const Hook acquire = {"lock is acquired", HOOK_STUB, before_acquiring, NULL};
   static const Hook joining = {"C thread registers", HOOK_STATE, before_registering,
                                after_registering};
   static const Hook leaving = {"thread has no lock", HOOK_STATE, forget_lock, NULL};
   static const Hook making = {"stub makes a thread", HOOK_STATE, before_making_thread, NULL};
   static const Hook starting = {"stub's thread starts", HOOK_STATE, on_thread_start, NULL};
   const HChar* name = edge->callee->name ? edge->callee->name : "";
   if (ocaml_api_has(edge->callee, API_RELEASES_LOCK))
      edge_add_hook(edge, &release, NULL);
   else if (ocaml_api_has(edge->callee, API_ACQUIRES_LOCK))
      edge_add_hook(edge, &acquire, NULL);
   else if (text_starts_with(name, "caml_c_thread_register"))
      edge_add_hook(edge, &joining, NULL);
   else if (text_equals(name, "caml_c_thread_unregister") ||
            edge->spot->function == function_root())
      edge_add_hook(edge, &leaving, NULL);
   else if (edge->outer_role == ROLE_FOREIGN && function_is_named(edge->callee, "pthread_create"))
      edge_add_hook(edge, &making, NULL);
   else if (edge->spot->function->is_library && is_thread_routine(edge->target))
      edge_add_hook(edge, &starting, NULL);
}

void ocaml_calls_init(void)
{
   ocaml_calling_threads = NEW_PER_THREAD(CallingThread);
   thread_routines = NEW_ARRAY(Addr);
   stub_calls_init(sizeof(Call), HEAP_PAGES - 1); // generated code masks its indexes with this
   edges_observe(STAGE_READ, on_edge);
}
