// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/heap_map.h"

#include "base/per_thread.h"
#include "engine/cache/prefetch.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/origin.h"

#include "pub_tool_oset.h"

UChar ocaml_heap_pages[HEAP_PAGES], ocaml_value_pages[HEAP_PAGES];

static OSet* chunks; // Range
static Range recent[2];
static SizeT* requested; // by thread

static void count_pages(Range chunk, Int change)
{
   for (Addr page = chunk.start >> HEAP_PAGE_BITS; page << HEAP_PAGE_BITS < chunk.end; page++) {
      Bool is_whole =
         page << HEAP_PAGE_BITS >= chunk.start && (page + 1) << HEAP_PAGE_BITS <= chunk.end;
      ocaml_heap_pages[page % HEAP_PAGES] += is_whole ? change * WHOLE_PAGE : change;
      ocaml_value_pages[page % HEAP_PAGES] = ocaml_heap_pages[page % HEAP_PAGES] != 0;
   }
}

static Bool remove_overlap(Range range)
{
   Range* chunk = VG_(OSetGen_Remove)(chunks, &range);
   if (!chunk)
      return False;
   count_pages(*chunk, -1);
   VG_(OSetGen_FreeNode)(chunks, chunk);
   recent[0] = recent[1] = (Range){0};
   return True;
}

void ocaml_heap_map_add(Range range)
{
   if (range.start == 0 || range.start >= range.end ||
       range.end - range.start > (ULong)HEAP_PAGES << HEAP_PAGE_BITS)
      return;
   while (remove_overlap(range))
      continue;
   Range* chunk = VG_(OSetGen_AllocNode)(chunks, sizeof(Range));
   *chunk = range;
   VG_(OSetGen_Insert)(chunks, chunk);
   count_pages(range, 1);
   prefetch_add_heap(range);
}

void ocaml_heap_map_remove(Addr start)
{
   if (ocaml_heap_pages[(start >> HEAP_PAGE_BITS) % HEAP_PAGES])
      remove_overlap((Range){start, start + 1});
}

Bool ocaml_heap_holds(Addr start, SizeT size)
{
   if (!ocaml_heap_pages[(start >> HEAP_PAGE_BITS) % HEAP_PAGES])
      return False;
   if (!range_contains(recent[0], start)) {
      const Range* chunk = range_contains(recent[1], start)
                              ? &recent[1]
                              : VG_(OSetGen_Lookup)(chunks, &(Range){start, start + 1});
      if (!chunk)
         return False;
      Range found = *chunk;
      recent[1] = recent[0];
      recent[0] = found;
   }
   return size <= recent[0].end - start;
}

Range ocaml_heap_chunk_at(Addr address)
{
   return ocaml_heap_holds(address, 1) ? recent[0] : (Range){0};
}

static void before_growth(const Edge* edge, const Registers* registers, const void* data)
{
   Bool only_reserves =
      ocaml_runtime_function_is(edge->callee, "caml_mem_map") &&
      (UInt)guest_argument(registers, ocaml_abi.version->reserve_only_argument) != 0;
   requested[thread_running()] = only_reserves ? 0 : guest_argument(registers, 0);
}

static void after_growth(const Edge* edge, const Registers* registers, const void* data)
{
   Addr start = registers ? guest_result(registers) : 0;
   SizeT size = ocaml_abi.is_5 ? requested[thread_running()]
                               : guest_pointer_at(start - ocaml_abi.version->chunk_size);
   ocaml_heap_map_add((Range){start, start + size});
}

// Some builds inline caml_free_for_heap into caml_shrink_heap, which keeps the first chunk.
static void before_shrinking(const Edge* edge, const Registers* registers, const void* data)
{
   Addr start = guest_argument(registers, 0);
   if (!ocaml_runtime_function_is(edge->callee, "caml_shrink_heap") ||
       start != guest_pointer_at(ocaml_variable("caml_heap_start")))
      ocaml_heap_map_remove(start);
}

// OCaml 5 takes each block of over 128 words straight from malloc. All its other uses of malloc go
// through caml_stat_alloc and its kin.
static Bool handles_large_block(const Edge* edge, const HChar* name)
{
   const Function* caller = edge->spot->function;
   return ocaml_abi.is_5 && (edge->outer_role == ROLE_ALLOC || role_is_phase(edge->outer_role)) &&
          ocaml_is_in_runtime(caller) &&
          !(caller->name && text_starts_with(caller->name, "caml_stat_")) &&
          function_is_named(edge->callee, name);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook growth = {"heap grows", HOOK_STATE, before_growth, after_growth};
   static const Hook shrinking = {"heap shrinks", HOOK_STATE, before_shrinking, NULL};
   static const HChar* const growing[] = {"caml_alloc_for_heap", "caml_mem_map", NULL};
   static const HChar* const freeing[] = {"caml_free_for_heap", "caml_shrink_heap",
                                          "caml_mem_unmap", NULL};
   if (!edge->is_entry)
      return;
   if (ocaml_runtime_function_among(edge->callee, growing) || handles_large_block(edge, "malloc"))
      edge_add_hook(edge, &growth, NULL);
   else if (ocaml_runtime_function_among(edge->callee, freeing) ||
            handles_large_block(edge, "free"))
      edge_add_hook(edge, &shrinking, NULL);
}

void ocaml_heap_map_init(void)
{
   chunks = VG_(OSetGen_Create)(0, compare_ranges, VG_(malloc), "gccost.heap_map", VG_(free));
   requested = NEW_PER_THREAD(SizeT);
   edges_observe(STAGE_READ, on_edge);
}
