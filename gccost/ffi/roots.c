// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/roots.h"

#include "ffi/blocks.h"
#include "ffi/stubs.h"

#include "pub_tool_poolalloc.h"

static VgHashTable* roots;
static PoolAlloc* pool;

void registry_init(void)
{
   roots = VG_(HT_construct)("gccost.registry");
   pool = VG_(newPA)(sizeof(Root), 1024, VG_(malloc), "gccost.registry", VG_(free));
}

void registry_zero(void)
{
   VG_(HT_ResetIter)(roots);
   for (Root* root; (root = VG_(HT_Next)(roots));) {
      VG_(HT_remove_at_Iter)(roots);
      VG_(freeEltPA)(pool, root);
   }
}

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

void registry_add(const Function* stub, Addr cell, Bool is_plain)
{
   StubTotals* totals = stub_totals(stub->id);
   (*(is_plain ? &totals->plain_roots : &totals->generational_roots))++;
   registry_remove(cell);
   const Block* block = block_holding(cell);
   Root* root = VG_(allocEltPA)(pool);
   *root = (Root){
      {NULL, cell}, place_now(NULL, NULL), stub, block ? block->start : 0, block ? block->call : 0};
   VG_(HT_add_node)(roots, root);
}

void registry_remove(Addr cell)
{
   Root* root = VG_(HT_remove)(roots, cell);
   if (root)
      VG_(freeEltPA)(pool, root);
}

Root* registry_find(Addr cell)
{
   return VG_(HT_lookup)(roots, cell);
}

void registry_visit(void (*visit)(Range cell))
{
   VG_(HT_ResetIter)(roots);
   for (const Root* root; (root = VG_(HT_Next)(roots));)
      visit((Range){root->node.key, root->node.key + sizeof(Addr)});
}

Root** registry_all(UInt* count)
{
   return (Root**)VG_(HT_to_array)(roots, count);
}
