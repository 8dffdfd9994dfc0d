// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/dominator_tree.h"

#include "base/core.h"
#include "heap/dominators.h"

// A pointer that the search has yet to follow.
typedef struct __attribute__((packed)) {
   Addr block : 63;
   Bool is_c : 1;
   UInt from;
} Pointer;

// Memory that is mapped afresh, so that it goes back to the system when the tree is built.
typedef struct {
   void* items;
   SizeT count, capacity;
} Growing;

static DominatorTree* tree;
static UInt *first_edge, scanned_node;
static Growing pending; // Pointer, the next last
static Growing edges;   // IncomingEdge

static NOINLINE void grow(Growing* array, SizeT size)
{
   SizeT capacity = VG_MAX(4 * array->capacity, 1 << 14);
   void* larger = core_map_zeroed(capacity * size);
   if (array->items) {
      VG_(memcpy)(larger, array->items, array->count * size);
      core_unmap(array->items, array->capacity * size);
   }
   array->items = larger;
   array->capacity = capacity;
}

ALWAYS_INLINE void* append(Growing* array, SizeT size)
{
   if (UNLIKELY(array->count == array->capacity))
      grow(array, size);
   return (UChar*)array->items + array->count++ * size;
}

static void release(Growing* array, SizeT size)
{
   if (array->items)
      core_unmap(array->items, array->capacity * size);
   *array = (Growing){NULL};
}

// An edge that a root also makes changes no dominator, and an array may be full of one pointer.
ALWAYS_INLINE void add_edge(UInt from, UInt to)
{
   const IncomingEdge* latest = &((const IncomingEdge*)edges.items)[first_edge[to]];
   if (tree->parent[to] == 0 || (first_edge[to] && (latest->from == from || latest->from == 0)) ||
       edges.count == ~0U)
      return;
   *(IncomingEdge*)append(&edges, sizeof(IncomingEdge)) = (IncomingEdge){from, first_edge[to]};
   first_edge[to] = (UInt)edges.count - 1;
}

static void on_field(Addr block, Bool is_c)
{
   if (UNLIKELY(!walker_has_reached(block)))
      return; // false headers overlap, and this time another of them has had the page
   UInt node = tree->nodes[marks_number_of(&walker.marks, block)];
   if (node) {
      add_edge(scanned_node, node);
   } else {
      __builtin_prefetch((const void*)block);
      *(Pointer*)append(&pending, sizeof(Pointer)) = (Pointer){block, is_c, scanned_node};
   }
}

// A block gets its number when a pointer to it is taken off the stack, which makes the order that
// of a recursive search.
static void search(void)
{
   while (pending.count > 0) {
      Pointer pointer = ((const Pointer*)pending.items)[--pending.count];
      UInt* node = &tree->nodes[marks_number_of(&walker.marks, pointer.block)];
      if (*node) {
         add_edge(pointer.from, *node);
         continue;
      }
      scanned_node = *node = tree->n_nodes++;
      tree->parent[scanned_node] = pointer.from;
      if (!pointer.is_c)
         walker.graph->scan(pointer.block);
   }
}

Bool dominator_tree_build(DominatorTree* new_tree)
{
   UWord n_marks = marks_number(&walker.marks);
   if (n_marks >= 1UL << 31)
      return False;
   SizeT size = (n_marks + 1) * sizeof(UInt);
   tree = new_tree;
   *tree = (DominatorTree){1, core_map_large(size), core_map_large(size), .size = size};
   first_edge = core_map_large(size);
   append(&edges, sizeof(IncomingEdge)); // edge 0 ends a list
   walker_begin_rescan(on_field);
   FOR_EACH (const RootEdge, root, walker.roots) {
      scanned_node = 0;
      on_field(root->block, False);
      search();
   }
   walker_end_rescan();
   release(&pending, sizeof(Pointer));

   tree->dominator = core_map_large(size);
   UInt* scratch = core_map_large(size);
   dominators_find(&(SearchedGraph){tree->n_nodes, tree->parent, first_edge, edges.items, scratch},
                   tree->dominator);
   release(&edges, sizeof(IncomingEdge));
   tree->spare[0] = VG_(memset)(first_edge, 0, size);
   tree->spare[1] = VG_(memset)(scratch, 0, size);
   return True;
}

void dominator_tree_free(DominatorTree* old)
{
   UInt* arrays[] = {old->nodes, old->parent, old->dominator, old->spare[0], old->spare[1]};
   for (UInt i = 0; i < COUNT_OF(arrays); i++)
      core_unmap(arrays[i], old->size);
}
