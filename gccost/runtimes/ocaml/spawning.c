// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/spawning.h"

#include "engine/stacks/edge.h"
#include "engine/stacks/turns.h"
#include "runtimes/domains.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/spinning.h"

static const HChar spawn[] = "caml_domain_spawn";

// Counted on entry, since the new domain may end the process before the call returns.
static void before_spawn(const Edge* edge, const Registers* registers, const void* data)
{
   domains_started++;
   turns_begin();
}

// It raises if there is no room for another domain.
static void after_spawn(const Edge* edge, const Registers* registers, const void* data)
{
   domains_started -= !registers;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"count domain", HOOK_COUNT, before_spawn, after_spawn};
   if (edge->is_entry && ocaml_runtime_function_is(edge->callee, spawn))
      edge_add_hook(edge, &hook, NULL);
}

void ocaml_spawning_init(const Binary* runtime)
{
   if (!binary_find_symbol(runtime, spawn))
      return;
   domains_started = 1;
   edges_observe(STAGE_READ, on_edge);
   ocaml_spinning_init(runtime);
}
