// SPDX-License-Identifier: GPL-2.0-or-later
// All pressure passes through caml_adjust_gc_speed. A young block's is deferred until it has been
// promoted, and is then declared in the order of allocation.
#include "runtimes/ocaml/pacing/pressure.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "heap/paths.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/abi/value.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

typedef struct {
   Addr value;
   Culprit culprit;
} YoungCustom;

static Addr space_overhead, custom_major_ratio; // the runtime's variables
static Bool* is_declaring;                      // by thread: its allocation declares outside memory

// 5.0 and 5.1.0 promote every custom block that has a finaliser, just after they declare it.
static Bool promotes_every_custom;

static double cycles_since_slice;

double ocaml_space_overhead(void)
{
   return (double)VG_MAX(guest_pointer_at(space_overhead), 1);
}

// As caml_major_collection_slice paces itself.
double ocaml_cycles_per_word(void)
{
   double overhead = ocaml_space_overhead();
   return 3 * (100 + overhead) / (2 * overhead * (double)VG_MAX(ocaml_heap_words(), 1));
}

static void before_allocation(const Edge* edge, const Registers* registers, const void* data)
{
   is_declaring[thread_running()] = guest_argument(registers, 2) != 0;
}

static void after_allocation(const Edge* edge, const Registers* registers, const void* data)
{
   if (!registers || !ocaml_heap_is_followed())
      return;
   Addr value = guest_result(registers), finaliser = custom_finaliser(value);
   Spot* spot = ocaml_spot_of_returned(edge);
   const Site* site = ocaml_site_of(spot);
   if (finaliser)
      heap_listener->finalisable(site, finaliser);
   if (!is_declaring[thread_running()] || !range_contains(running_domain->minor_heap, value))
      return;
   if (!running_domain->customs)
      running_domain->customs = NEW_ARRAY(YoungCustom);
   VG_(addToXA)(running_domain->customs, &(YoungCustom){value, {spot, site_context_now()}});
}

// NULL for a block whose own allocation caused this collection, and so has not returned yet.
static const Culprit* next_survivor(Domain* domain)
{
   while (domain->customs && domain->next_custom < VG_(sizeXA)(domain->customs)) {
      const YoungCustom* custom = VG_(indexXA)(domain->customs, domain->next_custom++);
      if (promotes_every_custom || value_after_minor(custom->value) != custom->value)
         return &custom->culprit;
   }
   return NULL;
}

static void on_pressure(const Edge* edge, const Registers* registers, const void* data)
{
   double amount = (double)guest_argument(registers, 0),
          most = (double)guest_argument(registers, 1);
   if (amount == 0 || !ocaml_heap_is_followed())
      return;
   if (most == 0 && ocaml_abi.is_5 && !promotes_every_custom) // as caml_custom_get_max_major
      most = (double)(running_domain->heap_words * sizeof(UWord) *
                      guest_pointer_at(custom_major_ratio)) /
             150;
   const Culprit* young = edge->outer_role == ROLE_MINOR ? next_survivor(running_domain) : NULL;
   Culprit culprit = young ? *young : ocaml_culprit_now();
   double cycles = amount < most ? amount / most : 1;
   if (ocaml_abi.version->caps_pressure)
      cycles = VG_MIN(cycles, 1 - cycles_since_slice);
   cycles_since_slice += cycles;
   heap_listener->pressure(spot_site(culprit.spot), cycles);
   ocaml_weigh_pressure(culprit, cycles);
}

static void on_slice(const Edge* edge, const Registers* registers, const void* data)
{
   cycles_since_slice = 0;
}

void ocaml_weigh_pressure(Culprit culprit, double cycles)
{
   if (culprit.spot->function != function_root())
      path_borrow(path_of(culprit), WEIGHT_PRESSURE, cycles);
}

void ocaml_pressure_forget_young(Domain* domain)
{
   if (domain->customs)
      array_clear(domain->customs);
   domain->next_custom = 0;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook allocation = {"custom block's site", HOOK_HEAP, before_allocation,
                                   after_allocation};
   static const Hook pressure = {"pressure", HOOK_HEAP, on_pressure, NULL};
   static const Hook slice = {"pressure is served", HOOK_HEAP, on_slice, NULL};
   if (ocaml_abi.version->caps_pressure &&
       ocaml_runtime_function_is(edge->callee, "caml_major_collection_slice"))
      edge_add_hook(edge, &slice, NULL);
   if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_adjust_gc_speed"))
      edge_add_hook(edge, &pressure, NULL);
   else if (edge->is_entry && ocaml_api_has(edge->callee, API_MAKES_CUSTOM) &&
            !ocaml_api_has(edge->spot->function, API_MAKES_CUSTOM))
      edge_add_hook(edge, &allocation, NULL);
}

void ocaml_pressure_init(void)
{
   space_overhead = ocaml_variable("caml_percent_free");
   custom_major_ratio = ocaml_variable("caml_custom_major_ratio");
   promotes_every_custom = ocaml_abi.is_5 && !ocaml_variable("caml_custom_get_max_major") &&
                           !ocaml_variable("caml_adjust_minor_gc_speed");
   is_declaring = NEW_PER_THREAD(Bool);
   edges_observe(STAGE_READ, on_edge);
}
