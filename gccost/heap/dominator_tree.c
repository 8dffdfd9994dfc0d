// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/dominator_tree.h"

#include "base/scratch.h"
#include "heap/dominators.h"

// A pointer that the search has yet to follow.
typedef struct {
   Addr block : 63;
   Bool is_c : 1;
   UInt mark, from; // the block's marks_number_of, and the node that points to it
} Pointer;

typedef struct {
   Scratch items;
   SizeT count;
} Growing;

static DominatorTree* tree;
static UInt *first_edge, scanned_node;
static Growing pending; // Pointer, the next last
static Growing edges;   // IncomingEdge
static Scratch nodes, parents, dominators, first_edges, ancestors;

ALWAYS_INLINE void* append(Growing* array, SizeT size)
{
   if (UNLIKELY((array->count + 1) * size > array->items.capacity))
      scratch_grow(&array->items);
   return (UChar*)array->items.start + array->count++ * size;
}

static void release(Growing* array)
{
   scratch_put_away(&array->items);
   array->count = 0;
}

// An edge that a root also makes changes no dominator, and an array may be full of one pointer.
ALWAYS_INLINE void add_edge(UInt from, UInt to)
{
   const IncomingEdge* latest = &((const IncomingEdge*)edges.items.start)[first_edge[to]];
   if (tree->parent[to] == 0 || (first_edge[to] && (latest->from == from || latest->from == 0)) ||
       edges.count == ~0U)
      return;
   *(IncomingEdge*)append(&edges, sizeof(IncomingEdge)) = (IncomingEdge){from, first_edge[to]};
   first_edge[to] = (UInt)edges.count - 1;
}

ALWAYS_INLINE void follow_later(Addr block, Bool is_c)
{
   if (UNLIKELY(!walker_has_reached(block)))
      return; // false headers overlap, and this time another of them has had the page
   UInt mark = marks_number_of(&walker.marks, block);
   if (tree->nodes[mark]) {
      add_edge(scanned_node, tree->nodes[mark]);
   } else {
      __builtin_prefetch((const void*)block);
      *(Pointer*)append(&pending, sizeof(Pointer)) = (Pointer){block, is_c, mark, scanned_node};
   }
}

// A block gets its number when a pointer to it is taken off the stack, which makes the order that
// of a recursive search.
static void search(void)
{
   while (pending.count > 0) {
      const Pointer* pointer = (const Pointer*)pending.items.start + --pending.count;
      UInt* node = &tree->nodes[pointer->mark];
      if (*node) {
         add_edge(pointer->from, *node);
         continue;
      }
      scanned_node = *node = tree->n_nodes++;
      tree->parent[scanned_node] = pointer->from;
      if (pointer->is_c)
         continue;
      static Addr listed[MOST_LISTED];
      walker.listed = listed;
      walker.graph->scan(pointer->block);
      for (const Addr *block = listed, *end = walker.listed; block != end; block++)
         follow_later(*block, False);
   }
}

Bool dominator_tree_build(DominatorTree* new_tree)
{
   UWord n_marks = marks_number(&walker.marks);
   if (n_marks >= 1UL << 31)
      return False;
   SizeT size = (n_marks + 1) * sizeof(UInt);
   tree = new_tree;
   *tree = (DominatorTree){1, scratch_zeroed(&nodes, size), scratch_zeroed(&parents, size)};
   first_edge = scratch_zeroed(&first_edges, size);
   append(&edges, sizeof(IncomingEdge)); // edge 0 ends a list
   walker_begin_rescan(follow_later);
   FOR_EACH (const RootEdge, root, walker.roots) {
      scanned_node = 0;
      follow_later(root->block, False);
      search();
   }
   walker_end_rescan();
   release(&pending);

   tree->dominator = scratch_zeroed(&dominators, size);
   dominators_find(&(SearchedGraph){tree->n_nodes, tree->parent, first_edge, edges.items.start,
                                    scratch_zeroed(&ancestors, size)},
                   tree->dominator);
   release(&edges);
   scratch_put_away(&first_edges);
   scratch_put_away(&ancestors);
   return True;
}

void dominator_tree_free(void)
{
   scratch_put_away(&nodes);
   scratch_put_away(&parents);
   scratch_put_away(&dominators);
}
