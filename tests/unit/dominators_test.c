// SPDX-License-Identifier: GPL-2.0-or-later
// Dominators against their definition: D dominates N if removing D makes N unreachable.
#include "heap/dominators.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 40 };

typedef struct {
   UInt n_nodes;
   Bool has_edge[MOST_NODES][MOST_NODES];
   UInt number[MOST_NODES]; // in the search's order, plus 1; 0 if it is unreachable
   UInt parent[MOST_NODES], first_edge[MOST_NODES], n_reached, n_edges;
   IncomingEdge edges[MOST_NODES * MOST_NODES + 1];
} Graph;

static void search(Graph* graph, UInt node)
{
   UInt own = (graph->number[node] = ++graph->n_reached) - 1, start = random_below(graph->n_nodes);
   for (UInt i = 0; i < graph->n_nodes; i++) {
      UInt next = (start + i) % graph->n_nodes;
      if (graph->has_edge[node][next] && !graph->number[next]) {
         graph->parent[graph->n_reached] = own;
         search(graph, next);
      } else if (graph->has_edge[node][next]) {
         UInt* first = &graph->first_edge[graph->number[next] - 1];
         graph->edges[++graph->n_edges] = (IncomingEdge){own, *first};
         *first = graph->n_edges;
      }
   }
}

static void reach_without(const Graph* graph, UInt node, UInt removed, Bool* is_reached)
{
   if (node == removed || is_reached[node])
      return;
   is_reached[node] = True;
   for (UInt next = 0; next < graph->n_nodes; next++)
      if (graph->has_edge[node][next])
         reach_without(graph, next, removed, is_reached);
}

// A node's dominators lie on one path, so the nearest is the one that the search reached last.
static void agrees_on_a_random_graph(void)
{
   static Graph graph;
   memset(&graph, 0, sizeof graph);
   graph.n_nodes = 2 + random_below(MOST_NODES - 1);
   for (UInt node = 1; node < graph.n_nodes; node++)
      graph.has_edge[random_below(2) ? node - 1 : random_below(node)][node] = True;
   for (UInt n = random_below(2 * graph.n_nodes); n > 0; n--)
      graph.has_edge[random_below(graph.n_nodes)][random_below(graph.n_nodes)] = True;
   search(&graph, 0);

   UInt expected[MOST_NODES] = {0}, found[MOST_NODES], scratch[MOST_NODES];
   for (UInt removed = 1; removed < graph.n_nodes; removed++) {
      Bool is_reached[MOST_NODES] = {False};
      reach_without(&graph, 0, removed, is_reached);
      for (UInt node = 1; node < graph.n_nodes; node++) {
         UInt* nearest = &expected[graph.number[node] - 1];
         if (node != removed && !is_reached[node])
            *nearest = VG_MAX(*nearest, graph.number[removed] - 1);
      }
   }
   dominators_find(
      &(SearchedGraph){graph.n_nodes, graph.parent, graph.first_edge, graph.edges, scratch}, found);
   CHECK(memcmp(found, expected, graph.n_nodes * sizeof *found) == 0);
}

// The cells of a list, whose elements are also in an array that the list's owner holds. Climbing
// from each element to that owner one cell at a time would take hours.
static void is_quick_on_a_long_list_with_shared_elements(void)
{
   enum { CELLS = 1000000, OWNER = 1, ARRAY = 2 * CELLS + 2, N_NODES };
   UInt* arrays = calloc(4 * N_NODES, sizeof(UInt));
   UInt *parent = arrays, *first_edge = arrays + N_NODES, *found = arrays + 2 * N_NODES;
   IncomingEdge* edges = calloc(CELLS + 1, sizeof *edges);
   for (UInt i = 1; i <= CELLS; i++) {
      parent[2 * i] = i == 1 ? OWNER : 2 * i - 2;
      parent[2 * i + 1] = 2 * i;
      edges[first_edge[2 * i + 1] = i].from = ARRAY;
   }
   parent[ARRAY] = OWNER;
   dominators_find(&(SearchedGraph){N_NODES, parent, first_edge, edges, arrays + 3 * N_NODES},
                   found);
   UInt n_right = 0;
   for (UInt i = 1; i <= CELLS; i++)
      n_right += found[2 * i] == parent[2 * i] && found[2 * i + 1] == OWNER;
   CHECK(n_right == CELLS);
   free(arrays);
   free(edges);
}

void test_dominators(void)
{
   for (UInt i = 0; i < 3000; i++)
      agrees_on_a_random_graph();
   is_quick_on_a_long_list_with_shared_elements();
}
