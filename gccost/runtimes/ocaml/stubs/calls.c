// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/calls.h"

#include "base/per_thread.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/origin.h"

CallingThread* ocaml_calling_threads;
ULong ocaml_minors_done;

// A signal handler that raises leaves caml_enter_blocking_section with the lock still held.
static void after_release(const Edge* edge, const Registers* registers, const void* data)
{
   calling_thread()->has_released_runtime = registers != NULL;
}

static void before_acquiring(const Edge* edge, const Registers* registers, const void* data)
{
   calling_thread()->has_released_runtime = False;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook release = {"lock is released", HOOK_STATE, NULL, after_release};
   static const Hook acquire = {"lock is acquired", HOOK_STATE, before_acquiring, NULL};
   if (ocaml_api_has(edge->callee, API_RELEASES_LOCK))
      edge_add_hook(edge, &release, NULL);
   else if (ocaml_api_has(edge->callee, API_ACQUIRES_LOCK))
      edge_add_hook(edge, &acquire, NULL);
}

void ocaml_calls_init(void)
{
   ocaml_calling_threads = NEW_PER_THREAD(CallingThread);
   stub_calls_init(sizeof(Call), HEAP_PAGES - 1); // accesses.c masks page numbers with this
   edges_observe(STAGE_READ, on_edge);
}
