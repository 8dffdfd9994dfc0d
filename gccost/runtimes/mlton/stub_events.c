// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/stub_events.h"

#include "runtimes/mlton/code.h"
#include "runtimes/mlton/layout.h"
#include "runtimes/mlton/tracing.h"
#include "runtimes/stub_events.h"

static const Symbol* mutable_statics;
static Bool has_any_crossed;

static void on_stub_entry(const Edge* edge, const Registers* registers, const void* data)
{
   stub_call_begin(edge->callee, registers);
}

// The plain words of an argument that is an ML object, or none.
static Range contents_of(UWord argument)
{
   MltonShape shape;
   Bool is_static = mutable_statics && range_contains(mlton_variable(mutable_statics), argument);
   if (!mlton_layout.is_known || !(is_static || range_contains(mlton_heap(), argument)) ||
       !mlton_shape_of(argument, &shape) || shape.n_pointers > 0 ||
       shape.plain_bytes % sizeof(Addr) != 0)
      return (Range){0};
   return (Range){argument, argument + shape.n_elements * shape.plain_bytes};
}

// The result's type is not known, and nor is the number of arguments. A wrong guess only makes an
// object of a block that C keeps to itself, and that is never taken for a leak unless it is one.
static void offer_carriers(const Edge* edge, const OpenCall* call, UWord result)
{
   Carrier carrier = {call->id, stub_listener->place(edge, NULL),
                      (Range){(Addr)&result, (Addr)(&result + 1)}, .is_bare = True,
                      .stale = &result}; // so that a pointer into a block counts too
   has_any_crossed |= stub_listener->carrier(&carrier);
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS && stub_listener->has_loose_blocks(call->id); i++) {
      carrier.contents = contents_of(call->arguments[i]);
      has_any_crossed |= stub_listener->carrier(&carrier);
   }
   stub_listener->carriers_end(call->id, counters_clock() - call->began);
}

static void on_stub_return(const Edge* edge, const Registers* registers, const void* data)
{
   OpenCall call = *stub_calls.innermost;
   stub_call_end();
   if (registers && stub_listener->has_loose_blocks(call.id))
      offer_carriers(edge, &call, guest_result(registers));
}

static void on_shutdown(const Edge* edge, const Registers* registers, const void* data)
{
   mlton_trace_before_shutdown(has_any_crossed);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook stub = {"stub", HOOK_IMPORT, on_stub_entry, on_stub_return};
   static const Hook shutdown = {"shutdown", HOOK_STATE, on_shutdown, NULL};
   if (mlton_is_stub_call(edge)) {
      if (!spot_site(edge->spot))
         site_assign(edge->spot, NULL, edge->spot->position, site_context_now());
      stub_listener->stub_edge(edge, spot_site(edge->spot));
      edge_add_hook(edge, &stub, NULL);
   } else if (edge->callee->binary == mlton_layout.runtime && mlton_layout.is_known &&
              function_is_named(edge->callee, "GC_done")) {
      edge_add_hook(edge, &shutdown, NULL);
   }
}

// The runtime's blocks never cross, so there is no harm in following them.
static AllocationUse allocation_use(const Edge* returned)
{
   return FOR_PROGRAM;
}

static void do_nothing(void)
{
}

static void ignore_root(Addr cell)
{
}

void mlton_stub_events_init(void)
{
   static StubControl control = {.flush = do_nothing,
                                 .allocation_use = allocation_use,
                                 .trace = mlton_trace,
                                 .trace_from_root = ignore_root,
                                 .trace_finalisable = do_nothing};
   control.sees_heap = mlton_layout.is_known;
   stub_control = &control;
   stub_calls_init(sizeof(OpenCall), 0);
   mutable_statics = binary_find_symbol(mlton_layout.runtime, "staticHeapM");
   sites_init();
   edges_observe(STAGE_READ, on_edge);
}
