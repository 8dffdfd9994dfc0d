// SPDX-License-Identifier: GPL-2.0-or-later
// The dominator tree of the walk that has just been made, with a node for each block that it
// reached and each piece of C memory that those own. Node 0 stands for all the roots.
#ifndef GCCOST_HEAP_DOMINATOR_TREE_H
#define GCCOST_HEAP_DOMINATOR_TREE_H

#include "heap/walker.h"

// It takes 12 bytes for each block. While it is built it takes 8 more, 8 for each extra pointer to
// a block, and 16 for each pointer that the search has yet to follow.
typedef struct {
   UInt n_nodes;
   UInt* nodes;     // by marks_number_of; 0 for a mark that has no node
   UInt* parent;    // by node: the block from which the search first reached it
   UInt* dominator; // by node; always a lower number
} DominatorTree;

// The walk kept its roots. Returns False for a heap of more than 2^31 blocks. There is one tree at
// a time.
Bool dominator_tree_build(DominatorTree* tree);
void dominator_tree_free(void);

// 0 if the walk did not reach it.
ALWAYS_INLINE UInt dominator_tree_node(const DominatorTree* tree, Addr block)
{
   return walker_has_reached(block) ? tree->nodes[marks_number_of(&walker.marks, block)] : 0;
}

#endif
