// SPDX-License-Identifier: GPL-2.0-or-later
// Dominators of a graph, in time O(m log n) and with no recursion. It needs nothing of Valgrind.
//
// Node D dominates node N if every path from the root to N passes through D, so that N would be
// freed with D. This is the semi-NCA method: Lengauer and Tarjan's semidominators, from which each
// immediate dominator is a nearest common ancestor in the tree built so far.
#ifndef GCCOST_HEAP_DOMINATORS_H
#define GCCOST_HEAP_DOMINATORS_H

#include <stdint.h>

// One of a node's incoming edges, in a list. Edges are numbered from 1, and 0 ends a list.
typedef struct {
   uint32_t from, next;
} IncomingEdge;

// Nodes are numbered in the order that a depth-first search from node 0 reached them.
typedef struct {
   uint32_t n_nodes;
   const uint32_t* parent;    // by node: where the search reached it from
   uint32_t* first_edge;      // by node: its other incoming edges. Overwritten
   const IncomingEdge* edges; // by edge
   uint32_t* scratch;         // by node
} SearchedGraph;

// Fills in each node's immediate dominator, which has a lower number. Node 0 gets itself.
void dominators_find(const SearchedGraph* graph, uint32_t* dominator);

#endif
