// SPDX-License-Identifier: GPL-2.0-or-later
// The runtime spins in three ways:
// - SPIN_WAIT, at each barrier of a stop-the-world section, and a new domain's wait for the backup
//   thread of the last one in its slot. These have a `pause`.
// - A domain that wants to stop the world asks again and again, until the last section is over.
// - A backup thread that has an interrupt to serve tries its domain's lock until that is released.
#include "runtimes/ocaml/spinning.h"

#include "engine/stacks/backtrace.h"
#include "engine/stacks/turns.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"

static const Binary* runtime;
static ULong asked_at; // by counters_clock

static void before_stop_request(const Edge* edge, const Registers* registers, const void* data)
{
   asked_at = counters_clock();
}

// A request also fails when it has instead served another domain's, which is no reason to wait.
static void after_stop_request(const Edge* edge, const Registers* registers, const void* data)
{
   enum { LONGEST_REFUSAL = 300 }; // instructions
   if (registers && (UInt)guest_result(registers) == 0 &&
       counters_clock() - asked_at < LONGEST_REFUSAL)
      turns_note_failure();
}

static void after_trylock(const Edge* edge, const Registers* registers, const void* data)
{
   if (registers && (UInt)guest_result(registers) != 0)
      turns_note_failure();
}

static Bool is_trylock(const Function* function)
{
   return function_is_named(function, "pthread_mutex_trylock");
}

// Its function is static. No other that tries a lock has nothing but libc's frames beneath it.
static Bool is_in_backup_thread(const Edge* edge)
{
   enum { DEEPEST = 4 }; // clone, start_thread, backup_thread_func and caml_plat_try_lock
   const Function* caller = edge->spot->function;
   return caller->binary == runtime && ocaml_origin(caller) == ORIGIN_FOREIGN &&
          ocaml_is_in_runtime(caller) && edge->outer_role == ROLE_PROGRAM &&
          !segment_caller(segment_running()) && frame_innermost().depth <= DEEPEST;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook request = {"give way", HOOK_STATE, before_stop_request, after_stop_request};
   static const Hook trylock = {"give way", HOOK_STATE, NULL, after_trylock};
   if (edge->is_entry && ocaml_requests_stop(edge->callee))
      edge_add_hook(edge, &request, NULL);
   else if (edge->is_entry && edge->callee->is_retried && is_in_backup_thread(edge))
      edge_add_hook(edge, &trylock, NULL);
}

// The program's own spins, such as on Domain.cpu_relax, may be delays of a fixed count, which
// sleeping would stretch. Valgrind cuts their timeslices short in any case. caml_darken_cont pauses
// once for each continuation that it marks, with nothing to wait for.
static void on_function(Function* function)
{
   static const HChar* const not_waiting[] = {"caml_ml_domain_cpu_relax", "caml_darken_cont", NULL};
   function->spins_for_threads |= ocaml_is_in_runtime(function) &&
                                  ocaml_origin(function) != ORIGIN_OCAML &&
                                  !ocaml_runtime_function_among(function, not_waiting);
   function->is_retried |= ocaml_requests_stop(function) || is_trylock(function);
}

void ocaml_spinning_init(const Binary* binary)
{
   runtime = binary;
   functions_observe(STAGE_READ, on_function);
   edges_observe(STAGE_READ, on_edge);
}
