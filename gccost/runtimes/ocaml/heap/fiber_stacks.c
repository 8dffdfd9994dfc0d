// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/fiber_stacks.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"
#include "heap/walker.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_poolalloc.h"

typedef struct {
   VgHashNode node; // by its struct stack_info
   UInt site;       // 0 for the first stack of a domain or a thread, which cannot be dropped
   UInt bytes;
} FiberStack;

static VgHashTable* fibers;
static PoolAlloc* pool;
static UInt* growing_site; // by thread
static ULong total_bytes, most_bytes;

// Returns its site.
static UInt forget(UWord key)
{
   FiberStack* fiber = VG_(HT_remove)(fibers, key);
   if (!fiber)
      return 0;
   UInt site = fiber->site;
   total_bytes -= fiber->bytes;
   VG_(freeEltPA)(pool, fiber);
   return site;
}

// The stack lies between its struct stack_info and its struct stack_handler.
static void add(UWord key, UInt site)
{
   SizeT bytes =
      guest_pointer_at(key + STACK_INFO_HANDLER) + STACK_HANDLER_PARENT + sizeof(Addr) - key;
   forget(key);
   if (bytes > ~0U)
      return;
   FiberStack* fiber = VG_(allocEltPA)(pool);
   *fiber = (FiberStack){{NULL, key}, site, (UInt)bytes};
   VG_(HT_add_node)(fibers, fiber);
   total_bytes += bytes;
   if (total_bytes > most_bytes)
      inflow_add_c_bytes(total_bytes - most_bytes);
   most_bytes = VG_MAX(most_bytes, total_bytes);
}

// The result is the key, made to look like an integer.
static void after_allocation(const Edge* edge, const Registers* registers, const void* data)
{
   if (registers)
      add(guest_result(registers) - 1, ocaml_site_of(ocaml_spot_of_returned(edge))->id);
}

static void on_free(const Edge* edge, const Registers* registers, const void* data)
{
   forget(guest_argument(registers, 0));
}

// The old stack is freed before the larger one becomes the running one.
static void before_growth(const Edge* edge, const Registers* registers, const void* data)
{
   growing_site[thread_running()] = forget(ocaml5_running_fiber(running_domain->state));
}

static void after_growth(const Edge* edge, const Registers* registers, const void* data)
{
   add(ocaml5_running_fiber(running_domain->state), growing_site[thread_running()]);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook allocation = {"fiber's stack", HOOK_HEAP, NULL, after_allocation};
   static const Hook release = {"fiber's stack", HOOK_HEAP, on_free, NULL};
   static const Hook growth = {"fiber's stack", HOOK_HEAP, before_growth, after_growth};
   if (!edge->is_entry)
      return;
   if (ocaml_runtime_function_is(edge->callee, "caml_alloc_stack"))
      edge_add_hook(edge, &allocation, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_free_stack"))
      edge_add_hook(edge, &release, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_try_realloc_stack"))
      edge_add_hook(edge, &growth, NULL);
}

void ocaml_fiber_stacks_init(void)
{
   fibers = VG_(HT_construct)("gccost.fiber_stacks");
   pool = VG_(newPA)(sizeof(FiberStack), 1024, VG_(malloc), "gccost.fiber_stacks", VG_(free));
   growing_site = NEW_PER_THREAD(UInt);
   if (ocaml_abi.is_5)
      edges_observe(STAGE_READ, on_edge);
}

ULong ocaml_fiber_bytes(void)
{
   return total_bytes;
}

ULong ocaml_bytes_of_fiber(UWord key)
{
   const FiberStack* fiber = VG_(HT_lookup)(fibers, key);
   return fiber ? fiber->bytes : 0;
}

UWord ocaml_count_dropped_fibers(DroppedStacks* by_site)
{
   VG_(HT_ResetIter)(fibers);
   for (const FiberStack* fiber; (fiber = VG_(HT_Next)(fibers));) {
      if (fiber->site != 0 && !walker_has_reached(fiber->node.key)) {
         site_with_id(fiber->site)->is_always_listed = True;
         by_site[fiber->site].count++;
         by_site[fiber->site].bytes += fiber->bytes;
      }
   }
   return VG_(HT_count_nodes)(fibers);
}
