// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/roots.h"

#include "ffi/blocks.h"
#include "ffi/held_blocks.h"
#include "ffi/places.h"
#include "ffi/stubs.h"

// A cell is nearly always near the start of its block.
static const Block* block_holding(Addr cell)
{
   enum { FURTHEST = 256, ALIGNMENT = 16 };
   for (Addr start = VG_ROUNDDN(cell, ALIGNMENT); cell - start < FURTHEST; start -= ALIGNMENT) {
      const Block* block = block_at(start);
      if (block)
         return cell - start < block->size ? block : NULL;
   }
   return NULL;
}

static void on_added(Root* root)
{
   const Function* stub = stub_call_current().stub;
   if (!stub)
      return;
   StubTotals* totals = stub_totals(stub->id);
   (*(root->is_plain ? &totals->plain_roots : &totals->generational_roots))++;
   const Block* block = block_holding(root->node.key);
   if (block)
      held_blocks_release(block->start); // to lose it is a root-leak
   root->stub = stub;
   root->place = place_now(NULL, NULL);
   root->block = block ? block->start : 0;
   root->block_call = block ? block->call : 0;
}

void stub_roots_init(void)
{
   roots_observe_added(on_added);
}

static void disown(Root* root, void* context)
{
   root->stub = NULL;
}

void stub_roots_forget(void)
{
   roots_visit(disown, NULL);
}

Bool stub_roots_include(Addr cell)
{
   const Root* root = roots_find(cell);
   return root && root->stub;
}

static void add_if_stubs(Root* root, void* array)
{
   if (root->stub)
      VG_(addToXA)(array, &root);
}

static Int compare_roots(const void* a, const void* b)
{
   return compare_words((*(Root* const*)a)->node.key, (*(Root* const*)b)->node.key);
}

XArray* stub_roots_sorted(void)
{
   XArray* sorted = NEW_ARRAY(Root*);
   roots_visit(add_if_stubs, sorted);
   VG_(setCmpFnXA)(sorted, compare_roots);
   VG_(sortXA)(sorted);
   return sorted;
}
