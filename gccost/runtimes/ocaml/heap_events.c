// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap_events.h"

#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/major_heap.h"
#include "runtimes/ocaml/heap/minor_heap.h"
#include "runtimes/ocaml/heap/tagging.h"
#include "runtimes/ocaml/heap/tracing.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/pacing/activity.h"
#include "runtimes/ocaml/pacing/dependent.h"
#include "runtimes/ocaml/pacing/pressure.h"
#include "runtimes/ocaml/pacing/requests.h"
#include "runtimes/ocaml/pacing/root_cost.h"

static void take_census(Bool may_trace)
{
   if (!ocaml_heap_is_followed())
      return;
   // OCaml 5 tells the size of its heap only when it collects.
   UWord size = ocaml_abi.is_5 ? 0 : ocaml_heap_words();
   Census census = {True, may_trace && ocaml_trace(NULL), size, NEW_ARRAY(SiteCensus)};
   ocaml_minor_heap_census(census.sites, census.knows_live ? ocaml_is_reachable : NULL);
   if (census.knows_live) {
      ocaml_major_heap_census(census.sites, ocaml_is_reachable);
      ocaml_trace_release();
   }
   heap_listener->census(&census);
   VG_(deleteXA)(census.sites);
}

static void flush(Bool may_trace)
{
   take_census(may_trace);
   ocaml_activities_flush();
}

static void forget(void)
{
   ocaml_minor_heap_forget();
   ocaml_major_heap_forget();
}

static UWord heap_words(void)
{
   return ocaml_heap_is_followed() ? ocaml_heap_words() : 0;
}

// Shutting down runs the program's exit handlers and then frees the heap.
static void before_heap_is_freed(const Edge* edge, const Registers* registers, const void* data)
{
   take_census(True);
   ocaml_heap_stop_following();
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"last census", HOOK_HEAP, before_heap_is_freed, NULL};
   if (ocaml_frees_heap(edge))
      edge_add_hook(edge, &hook, NULL);
}

void ocaml_heap_events_init(void)
{
   static const HeapControl control = {flush, forget, heap_words};
   ocaml_heap_start_following();
   heap_control = &control;
   heap_listener->begin(ocaml_abi.is_native ? NULL : "OCaml lines need native code");
   edges_observe(STAGE_READ, on_edge);
   ocaml_tagging_init();
   ocaml_minor_heap_init();
   ocaml_major_heap_init();
   ocaml_root_cost_init();
   ocaml_pressure_init();
   ocaml_dependent_init();
   ocaml_requests_init();
   ocaml_activities_init();
}
