// SPDX-License-Identifier: GPL-2.0-or-later
// A fiber's key is the address of its struct stack_info. Its stack lies between that and its
// struct stack_handler, which names the parent.
#include "runtimes/ocaml/fibers.h"

#include "base/per_thread.h"
#include "engine/stacks/fiber.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"

typedef struct {
   Addr domain_state; // C code keeps it in thread-local storage, and OCaml code in a register
   Range growing;     // the fiber that caml_try_realloc_stack is replacing
} ThreadNotes;

static ThreadNotes* notes;
static UInt state_current_stack, handler_parent = STACK_HANDLER_PARENT; // offsets

static UWord running_fiber(const Registers* registers)
{
   return guest_pointer_at(ocaml_state_in(registers) + state_current_stack);
}

UWord ocaml_fiber_parent(UWord fiber)
{
   return guest_pointer_at(guest_pointer_at(fiber + STACK_INFO_HANDLER) + handler_parent);
}

Range ocaml_fiber_contents(UWord fiber)
{
   return (Range){guest_pointer_at(fiber),
                  guest_pointer_at(fiber + STACK_INFO_HANDLER) + handler_parent};
}

static Range running_place(void)
{
   Addr fiber = guest_pointer_at(notes[thread_running()].domain_state + state_current_stack);
   return (Range){fiber, guest_pointer_at(fiber + STACK_INFO_HANDLER)};
}

static void on_enter_ocaml(const Edge* edge, const Registers* registers, const void* data)
{
   notes[thread_running()].domain_state = ocaml_state_in(registers);
}

static void before_growth(const Edge* edge, const Registers* registers, const void* data)
{
   ThreadNotes* thread = &notes[thread_running()];
   thread->growing = running_place();
}

static void after_growth(const Edge* edge, const Registers* registers, const void* data)
{
   const ThreadNotes* thread = &notes[thread_running()];
   Range place = running_place();
   if (place.start != thread->growing.start)
      fiber_move_running(place.start, thread->growing, place.end - thread->growing.end);
}

static void on_free(const Edge* edge, const Registers* registers, const void* data)
{
   fiber_forget(guest_argument(registers, 0));
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook enter_ocaml = {"find fibers", HOOK_STATE, on_enter_ocaml, NULL};
   static const Hook growth = {"fiber grows", HOOK_STATE, before_growth, after_growth};
   static const Hook release = {"fiber is freed", HOOK_STATE, on_free, NULL};
   if (ocaml_runtime_function_is(edge->spot->function, "caml_start_program"))
      edge_add_hook(edge, &enter_ocaml, NULL);
   else if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_try_realloc_stack"))
      edge_add_hook(edge, &growth, NULL);
   else if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_free_stack"))
      edge_add_hook(edge, &release, NULL);
}

static void on_function(Function* function)
{
   function->switches_stack |= ocaml_runtime_function_is(function, "caml_runstack") ||
                               ocaml_runtime_function_is(function, "caml_perform") ||
                               ocaml_runtime_function_is(function, "caml_resume");
}

void ocaml_fibers_init(const Binary* runtime)
{
   static const FiberModel model = {running_fiber, ocaml_fiber_parent, running_place};
   if (!binary_find_symbol(runtime, "caml_runstack"))
      return;
   // Fibers are followed with or without a row. OxCaml's may have a fourth closure, handle_tick.
   const OcamlVersion* row = ocaml_abi.version ? ocaml_abi.version : ocaml_newest_version();
   state_current_stack = row->state.current_stack;
   if (binary_find_symbol(runtime, "caml_alloc_stack_preemptible"))
      handler_parent += sizeof(Addr);
   notes = NEW_PER_THREAD(ThreadNotes);
   fibers_use_model(&model);
   functions_observe(STAGE_ORIGIN, on_function);
   edges_observe(STAGE_READ, on_edge);
}
