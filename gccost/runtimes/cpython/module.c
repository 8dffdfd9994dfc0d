// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/module.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "runtimes/cpython/gc_state.h"
#include "runtimes/cpython/heap_events.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/generations.h"
#include "runtimes/described/lookup.h"
#include "runtimes/described/reactions.h"
#include "runtimes/described/rules.h"

typedef struct {
   Runtime* runtime;
   const GcLayout* layout; // NULL for the incremental collector
   UWord generations;      // their offset in an interpreter, or 0 before the first collection
   Bool has_given_up;
} Python;

// A thread's outermost call of the collector. One from a finaliser or a callback does nothing.
typedef struct {
   UInt depth;
   Int generation;
   Addr generations; // 0 unless there is a forecast to check
   Long oldest_count_after;
} Call;

static XArray* pythons; // Python*
static Call* calls;     // by thread

static void open_phase(const Python* python, Int generation)
{
   generations_work_for(python->runtime, generation);
   reactions_open_phase(python->runtime, generation == OLDEST_GENERATION ? ROLE_MARK : ROLE_MINOR);
}

static void count(const Python* python, Int generation)
{
   collections_add_to(python->runtime,
                      generation == OLDEST_GENERATION ? COLLECTION_MAJOR : COLLECTION_MINOR);
   generations_begin(python->runtime, generation);
}

static void give_up(Python* python)
{
   python->has_given_up = True;
   collections_give_up(python->runtime);
}

// gc_collect_main(tstate, generation, reason)
static void on_collect(const Edge* edge, const Registers* registers, const void* data)
{
   Python* python = (Python*)data;
   Call* call = &calls[thread_running()];
   if (call->depth++ > 0 || python->has_given_up)
      return;
   Addr interpreter = gc_state_interpreter(guest_argument(registers, 0));
   if (!python->generations)
      python->generations = gc_state_find_generations(interpreter);
   Addr generations = interpreter + python->generations;
   GcForecast forecast;
   if (!python->generations || !gc_state_forecast(python->layout, generations,
                                                  (Int)guest_argument(registers, 1), &forecast)) {
      give_up(python);
   } else if (forecast.generation != NO_GENERATION) {
      call->generations = generations;
      call->oldest_count_after = forecast.oldest_count_after;
      open_phase(python, forecast.generation);
      count(python, forecast.generation);
   }
}

static void after_collect(const Edge* edge, const Registers* registers, const void* data)
{
   Call* call = &calls[thread_running()];
   if (--call->depth > 0)
      return;
   if (registers && call->generations &&
       gc_state_oldest_count(call->generations) != call->oldest_count_after)
      give_up((Python*)data);
   call->generations = 0;
}

// _PyGC_Collect(tstate, generation, reason), of the incremental collector
static void on_increment(const Edge* edge, const Registers* registers, const void* data)
{
   Call* call = &calls[thread_running()];
   if (call->depth++ > 0)
      return;
   call->generation = (Int)guest_argument(registers, 1);
   open_phase(data, call->generation);
}

// An increment that only marks never gets here, and gc.get_stats() does not count it either.
static void on_region(const Edge* edge, const Registers* registers, const void* data)
{
   count(data, calls[thread_running()].generation);
}

static const HChar* entry_of(const GcLayout* layout)
{
   return layout ? "gc_collect_main" : "_PyGC_Collect";
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook collect = {"choose generation", HOOK_ROLE, on_collect, after_collect};
   static const Hook increment = {"note generation", HOOK_ROLE, on_increment, after_collect};
   static const Hook region = {"count collection", HOOK_COUNT, on_region, NULL};
   FOR_EACH (Python*, each, pythons) {
      Python* python = *each;
      if (edge->callee->binary != python->runtime->binary || !collections_edge_is_call(edge))
         continue;
      if (lookup_function_matches(edge->callee, entry_of(python->layout)))
         edge_add_hook(edge, python->layout ? &collect : &increment, python);
      else if (!python->layout && lookup_function_matches(edge->callee, "gc_collect_region"))
         edge_add_hook(edge, &region, python);
   }
}

// A free-threaded build keeps no lists of generations, and decides by the process's size.
static void count_collections(Runtime* runtime)
{
   const GcLayout* layout = gc_state_layout(runtime->version);
   if (!layout || runtime->mode)
      return;
   if (!lookup_has_function(runtime->binary, "gc_collect_main"))
      layout = NULL;
   if (!lookup_keeps_arguments(runtime->binary, entry_of(layout)))
      return;
   if (!pythons) {
      pythons = NEW_ARRAY(Python*);
      calls = NEW_PER_THREAD(Call);
      edges_observe(STAGE_READ, on_edge);
   }
   Python* python = NEW(Python);
   *python = (Python){runtime, layout};
   VG_(addToXA)(pythons, &python);
   collections_declare_reacting(runtime, COLLECTION_MINOR);
   collections_declare_reacting(runtime, COLLECTION_MAJOR);
   generations_declare(runtime);
   rules_declare_measured(ROLE_MINOR);
   rules_declare_measured(ROLE_MARK);
}

const RuntimeModule cpython_module = {"cpython",
                                      {[MEASURES_SITES] = True},
                                      .only_on = "amd64",
                                      .offer_sites = python_offer_sites,
                                      .count_collections = count_collections};
