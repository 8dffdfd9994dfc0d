// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/dominators.h"

static inline uint32_t lower(uint32_t a, uint32_t b)
{
   return a < b ? a : b;
}

// The lowest semidominator on the path from `node` up to the first ancestor that is not above
// `limit`. lowest[N] covers the path from N up to, but not including, ancestor[N]. Each step makes
// a node skip its ancestor, which keeps later paths short.
static uint32_t lowest_on_path(uint32_t node, uint32_t limit, uint32_t* ancestor, uint32_t* lowest)
{
   uint32_t found = node;
   for (; node > limit; node = ancestor[node]) {
      uint32_t above = ancestor[node];
      if (above > limit) {
         lowest[node] = lower(lowest[node], lowest[above]);
         ancestor[node] = ancestor[above];
      }
      found = lower(found, lowest[node]);
   }
   return found;
}

// A node's semidominator is the lowest node from which a path reaches it through higher nodes only.
static void find_semidominators(const SearchedGraph* graph, uint32_t* semidominator)
{
   uint32_t *ancestor = graph->scratch, *lowest = graph->first_edge;
   for (uint32_t node = graph->n_nodes; node-- > 1;) {
      uint32_t best = ancestor[node] = graph->parent[node];
      for (uint32_t edge = graph->first_edge[node]; edge && best; edge = graph->edges[edge].next)
         best = lower(best, lowest_on_path(graph->edges[edge].from, node, ancestor, lowest));
      semidominator[node] = lowest[node] = best;
   }
}

// The immediate dominator is the first of the parent's dominators that is not above the
// semidominator. Climbing one step at a time would be quadratic for a long list whose elements are
// also in a table. So each node has a `jump` too, to an ancestor 1, 3, 7, 15... levels up.
void dominators_find(const SearchedGraph* graph, uint32_t* dominator)
{
   find_semidominators(graph, dominator);
   uint32_t *depth = graph->scratch, *jump = graph->first_edge;
   dominator[0] = depth[0] = jump[0] = 0;
   for (uint32_t node = 1; node < graph->n_nodes; node++) {
      uint32_t semidominator = dominator[node], above = graph->parent[node];
      while (above > semidominator)
         above = jump[above] > semidominator ? jump[above] : dominator[above];
      dominator[node] = above;
      depth[node] = depth[above] + 1;
      uint32_t far = jump[above];
      jump[node] = depth[above] - depth[far] == depth[far] - depth[jump[far]] ? jump[far] : above;
   }
}
