// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/tracing.h"

#include "heap/walker.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/finalisers.h"
#include "runtimes/ocaml/heap/graph.h"
#include "runtimes/ocaml/heap/private_roots.h"
#include "runtimes/ocaml/origin.h"

static Bool has_shut_down;

Bool ocaml_trace(const TraceVisitor* visitor)
{
   ocaml_walk = (WalkSettings){visitor, visitor->is_entering_runtime};
   return !has_shut_down && walker_walk(&ocaml_graph, False);
}

const HChar* ocaml_why_trace_failed(void)
{
   return has_shut_down ? "the runtime had been shut down or unloaded" : ocaml_why_no_roots();
}

void ocaml_trace_from_root(Addr cell)
{
   ocaml_reach_value(guest_pointer_at(cell));
   walker_drain();
}

void ocaml_trace_from_data(Range words)
{
   if (!ocaml_has_private_roots())
      return;
   for (Addr at = words.start; at + sizeof(UWord) <= words.end; at += sizeof(UWord))
      ocaml_reach_if_block(*(const UWord*)at);
   walker_drain();
}

void ocaml_trace_finalisable(void)
{
   ocaml_visit_finaliser_tables(ocaml_reach_if_block);
   walker_drain();
}

static void on_shutdown(const Edge* edge, const Registers* registers, const void* data)
{
   has_shut_down = True;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook shutdown = {"shutdown", HOOK_STATE, NULL, on_shutdown};
   if (ocaml_frees_heap(edge))
      edge_add_hook(edge, &shutdown, NULL);
}

static void on_unload(Binary* binary)
{
   has_shut_down |= binary == ocaml_abi.runtime;
}

void ocaml_tracing_init(void)
{
   ocaml_graph_init();
   edges_observe(STAGE_READ, on_edge);
   binaries_observe_unload(on_unload);
}
