// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/private_roots.h"

#include "engine/stacks/edge.h"
#include "runtimes/ocaml/abi/versions.h"

// The variable holds the newest hook, which calls the one before.
static Addr variable, threads_hook;
static Bool threads_hook_hides_another;

Bool ocaml_has_private_roots(void)
{
   return guest_pointer_at(variable) != threads_hook || threads_hook_hides_another;
}

static void before_threads_start(const Edge* edge, const Registers* registers, const void* data)
{
   threads_hook_hides_another = ocaml_has_private_roots();
}

static void after_threads_start(const Edge* edge, const Registers* registers, const void* data)
{
   threads_hook = guest_pointer_at(variable);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook threads_start = {"threads start", HOOK_STATE, before_threads_start,
                                      after_threads_start};
   if (edge->is_entry && VG_STREQ(edge->callee->name, "caml_thread_initialize"))
      edge_add_hook(edge, &threads_start, NULL);
}

void ocaml_private_roots_init(void)
{
   variable = ocaml_variable("caml_scan_roots_hook");
   edges_observe(STAGE_READ, on_edge);
}
