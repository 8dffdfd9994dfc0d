// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/pacing/idle_domains.h"

#include "engine/stacks/backtrace.h"
#include "runtimes/mechanisms.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

static XArray* spawns; // ULong, by site id

static void on_spawn(const Edge* edge, const Registers* registers, const void* data)
{
   const Site* site = spot_site(ocaml_culprit_now().spot);
   ULong most = mechanisms.spawner ? *ARRAY_SLOT(ULong, spawns, mechanisms.spawner->id) : 0;
   if (++*ARRAY_SLOT(ULong, spawns, site->id) > most)
      mechanisms.spawner = site;
}

// A blocked domain has a backup thread to collect for it, on whose stack there is no OCaml code. If
// its minor heap is empty too, it has done nothing since the last collection.
static void on_promotion(const Edge* edge, const Registers* registers, const void* data)
{
   if (!counters.counting || !mechanisms.spawner ||
       stack_user_spot()->function != function_root() || running_domain->is_ending)
      return;
   mechanisms.idle_wakings += running_domain->young_ptr == running_domain->minor_heap.end;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook spawn = {"spawner", HOOK_HEAP, on_spawn, NULL};
   static const Hook promotion = {"idle domains", HOOK_HEAP, on_promotion, NULL};
   if (edge->is_entry && ocaml_runtime_function_is(edge->callee, "caml_domain_spawn"))
      edge_add_hook(edge, &spawn, NULL);
   else if (ocaml_runtime_function_is(edge->callee, ocaml_abi.version->promotion_ends))
      edge_add_hook(edge, &promotion, NULL);
}

void ocaml_idle_domains_init(void)
{
   spawns = NEW_ARRAY(ULong);
   if (ocaml_abi.is_5)
      edges_observe(STAGE_READ, on_edge);
}
