// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap_events.h"

#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/barrier.h"
#include "runtimes/ocaml/heap/chains.h"
#include "runtimes/ocaml/heap/fiber_stacks.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/globals.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/kinds.h"
#include "runtimes/ocaml/heap/major_heap.h"
#include "runtimes/ocaml/heap/minor_heap.h"
#include "runtimes/ocaml/heap/promotion.h"
#include "runtimes/ocaml/heap/surveying.h"
#include "runtimes/ocaml/heap/tagging.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/pacing/activity.h"
#include "runtimes/ocaml/pacing/dependent.h"
#include "runtimes/ocaml/pacing/idle_domains.h"
#include "runtimes/ocaml/pacing/pressure.h"
#include "runtimes/ocaml/pacing/requests.h"
#include "runtimes/ocaml/pacing/root_cost.h"
#include "runtimes/ocaml/pacing/settings.h"
#include "runtimes/ocaml/sites.h"

static void take_census(Bool may_trace)
{
   if (ocaml_heap_is_followed())
      ocaml_survey_at_flush(may_trace);
}

static void flush(Bool may_trace)
{
   take_census(may_trace);
   ocaml_activities_flush();
}

static PageUse use_of_page(Addr page)
{
   if (ocaml_is_in_minor_heap(page))
      return PAGE_MINOR_HEAP;
   return ocaml_heap_holds_word(page) ? PAGE_MAJOR_HEAP : PAGE_OTHER;
}

static HChar* name_unit(Addr unit)
{
   return ocaml_unit_name((const HChar*)unit);
}

static Site* site_of(Spot* spot)
{
   return ocaml_site_of(spot);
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
   static const HeapControl control = {.flush = flush,
                                       .forget = ocaml_minor_heap_forget,
                                       .heap_words = heap_words,
                                       .space_overhead = ocaml_space_overhead,
                                       .use_of_page = use_of_page,
                                       .stack_bytes = ocaml_fiber_bytes,
                                       .name_unit = name_unit,
                                       .site_of = site_of,
                                       .is_moving_blocks = ocaml_is_moving_blocks};
   ocaml_heap_start_following();
   heap_control = &control;
   heap_listener->begin(ocaml_abi.is_native ? NULL : "OCaml lines need native code");
   edges_observe(STAGE_READ, on_edge);
   ocaml_tagging_init();
   ocaml_minor_heap_init();
   ocaml_major_heap_init();
   ocaml_surveying_init();
   ocaml_root_cost_init();
   ocaml_pressure_init();
   ocaml_dependent_init();
   ocaml_requests_init();
   ocaml_activities_init();
   ocaml_kinds_init();
   ocaml_chains_init();
   ocaml_barrier_init();
   ocaml_settings_init();
   ocaml_idle_domains_init();
}
