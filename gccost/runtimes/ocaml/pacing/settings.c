// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/settings.h"

#include "runtimes/mechanisms.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

enum { BEST_FIT = 2 };

// By their names in Gc.control. OCaml 5 has only the first two.
static struct {
   const HChar *name, *symbol;
   Addr address;
} variables[] = {
   {"space_overhead", "caml_percent_free"},
   {"custom_major_ratio", "caml_custom_major_ratio"},
   {"max_overhead", "caml_percent_max"},
   {"allocation_policy", "caml_allocation_policy"},
};

static Addr allocator, policy; // OCaml 4's variables

// A program may change its settings for a short while, as when it loads its data.
static const Site* setter;
static ULong set_at;
static Settings longest;
static ULong longest_time;

static Settings settings_now(void)
{
   Settings settings = {.setter = setter};
   UInt n = 0;
   for (UInt i = 0; i < COUNT_OF(variables); i++) {
      if (variables[i].address && guest_read_word(variables[i].address, &settings.each[n].value))
         settings.each[n++].name = variables[i].name;
   }
   FOR_EACH (Domain*, domain, ocaml_domains()) {
      UWord words = ((*domain)->minor_heap.end - (*domain)->minor_heap.start) / sizeof(UWord);
      settings.each[n].value = VG_MAX(settings.each[n].value, words);
   }
   settings.each[n].name = settings.each[n].value ? "minor_heap_size" : NULL;
   return settings;
}

static Settings longest_settings(void)
{
   return counters_clock() - set_at >= longest_time ? settings_now() : longest;
}

static void before_set(const Edge* edge, const Registers* registers, const void* data)
{
   longest = longest_settings();
   longest_time = VG_MAX(longest_time, counters_clock() - set_at);
   set_at = counters_clock();
   setter = spot_site(ocaml_culprit_now().spot);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"settings", HOOK_HEAP, before_set, NULL};
   if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_gc_set"))
      edge_add_hook(edge, &hook, NULL);
   else if (allocator && edge->target == guest_pointer_at(allocator) &&
            guest_pointer_at(policy) != BEST_FIT)
      mechanisms.list_searcher = edge->callee;
}

void ocaml_settings_init(void)
{
   for (UInt i = 0; i < COUNT_OF(variables); i++)
      variables[i].address = ocaml_variable(variables[i].symbol);
   allocator = ocaml_variable("caml_fl_p_allocate");
   policy = ocaml_variable("caml_allocation_policy");
   mechanisms.settings = longest_settings;
   edges_observe(STAGE_READ, on_edge);
}
