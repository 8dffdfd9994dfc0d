// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/bytecode_stacks.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/state.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"

// An interpreter that was stopped while it had its stack pointer to itself.
typedef struct {
   Addr state; // of its domain
   Addr sp;    // if the functions that it has called have left that register alone
   Range callees_frames;
} Interpreter;

static XArray* interpreters; // Interpreter
static ParkedStack* parked;  // by thread

void ocaml_note_stopped_interpreter(ThreadId tid, const Registers* registers, Range callees_frames)
{
   Interpreter interpreter = {ocaml_state_of(tid), ocaml_bytecode_sp_in(registers), callees_frames};
   VG_(addToXA)(interpreters, &interpreter);
}

void ocaml_forget_stopped_interpreters(void)
{
   array_clear(interpreters);
}

// The stack has room down to `limit`.
static Range part_in_use(Addr state, Addr limit, Range published)
{
   Range room = {limit, published.end + 1};
   FOR_EACH (const Interpreter, interpreter, interpreters) {
      if (interpreter->state != state)
         continue;
      if (range_contains(room, interpreter->sp))
         return (Range){interpreter->sp, published.end};
      Addr lowest = room.end;
      Range frames = interpreter->callees_frames;
      for (Addr at = frames.start; at < frames.end; at += sizeof(Addr))
         if (range_contains(room, guest_pointer_at(at)))
            lowest = VG_MIN(lowest, guest_pointer_at(at));
      return (Range){lowest < room.end ? lowest : limit, published.end};
   }
   return published;
}

Range ocaml_running_bytecode_stack(Addr state)
{
   if (ocaml_abi.is_5) {
      UWord fiber = ocaml5_running_fiber(state);
      return part_in_use(state, fiber, ocaml_fiber_contents(fiber));
   }
   // stack_low is the field before stack_high.
   Addr stack_low = guest_pointer_at(state + ocaml_abi.version->state.stack_high - sizeof(Addr));
   return part_in_use(state, stack_low, ocaml4_bytecode_stack(state));
}

ParkedStack ocaml_parked_stack(ThreadId tid)
{
   return parked[tid];
}

static void on_park(const Edge* edge, const Registers* registers, const void* data)
{
   ParkedStack* own = &parked[thread_running()];
   if (ocaml_abi.is_5)
      own->fiber = ocaml5_running_fiber(running_domain->state);
   else
      own->contents = ocaml4_bytecode_stack(running_domain->state);
}

static void on_unpark(const Edge* edge, const Registers* registers, const void* data)
{
   parked[thread_running()] = (ParkedStack){0};
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook park = {"park stack", HOOK_STATE, on_park, NULL};
   static const Hook unpark = {"unpark stack", HOOK_STATE, NULL, on_unpark};
   static const Hook yield = {"park stack", HOOK_STATE, on_park, on_unpark};
   if (!edge->is_entry)
      return;
   if (ocaml_api_has(edge->callee, API_RELEASES_LOCK))
      edge_add_hook(edge, &park, NULL);
   else if (ocaml_api_has(edge->callee, API_ACQUIRES_LOCK))
      edge_add_hook(edge, &unpark, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_process_external_interrupt") ||
            VG_STREQ(edge->callee->name, "caml_thread_yield"))
      edge_add_hook(edge, &yield, NULL);
}

void ocaml_bytecode_stacks_init(void)
{
   interpreters = NEW_ARRAY(Interpreter);
   parked = NEW_PER_THREAD(ParkedStack);
   if (!ocaml_abi.is_native)
      edges_observe(STAGE_READ, on_edge);
}
