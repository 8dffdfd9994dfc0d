// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/edge.h"

#include "base/arena.h"
#include "base/core.h"
#include "base/observers.h"
#include "engine/bindings.h"
#include "engine/costs/partition.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node;
   Edge* edge;
   Addr target;
} Entry;

RecentEdgeTable recent_edges;

static VgHashTable* entries;
static XArray* edges; // Edge*
static OBSERVERS(Edge* edge, const Registers* registers) observers[N_STAGES];
static const Edge* observed; // the edge that they are being shown

// Other code may be loaded at the same address. The edges wait in case it is the same code.
static void on_unload(Binary* binary)
{
   FOR_EACH (Edge*, edge, edges) {
      if ((*edge)->callee->binary == binary) {
         (*edge)->target = 0;
         edge_forget_recent_use(*edge);
      }
   }
}

static void make_recent_table(UWord n_pairs)
{
   SizeT size = n_pairs * sizeof(RecentEdges);
   recent_edges = (RecentEdgeTable){core_map_large(size), size - sizeof(RecentEdges)};
}

void edges_init(void)
{
   make_recent_table(1 << 12);
   entries = VG_(HT_construct)("gccost.edges");
   edges = NEW_ARRAY(Edge*);
   binaries_observe_unload(on_unload);
}

void edges_observe(Stage stage, EdgeObserver observer)
{
   OBSERVE(observers[stage], observer);
}

void edge_add_hook(Edge* edge, const Hook* hook, const void* data)
{
   // A hook that came later could see a return without its entry.
   tl_assert(edge == observed && hook->stage < N_HOOK_STAGES && edge->n_hooks < 255);
   edge->hooks = VG_(realloc)("gccost.hooks", edge->hooks, (edge->n_hooks + 1) * sizeof(BoundHook));
   BoundHook* place = &edge->hooks[edge->n_hooks++];
   for (; place != edge->hooks && place[-1].stage > hook->stage; place--)
      *place = place[-1];
   *place = (BoundHook){hook->on_entry, hook->on_return, data, hook->stage};
   bindings_note(hook->name, edge->callee->name ? edge->callee->name : "(no name)");
}

// A query without a callee asks for the edge whose callee is loaded.
static Word entry_differs(const void* wanted, const void* candidate)
{
   const Entry *query = wanted, *entry = candidate;
   const Edge *a = query->edge, *b = entry->edge;
   return query->target != entry->target || a->spot != b->spot || a->outer_role != b->outer_role ||
          (a->callee ? a->callee != b->callee : b->target != entry->target);
}

static Edge* new_edge(Spot* spot, Addr target)
{
   Edge* edge = arena_allocate(sizeof(Edge), 64);
   *edge = (Edge){.ready_role = N_ROLES, .simple_role = N_ROLES, .target = target, .spot = spot};
   return edge;
}

Edge* edge_reserve(Spot* spot, Addr target)
{
   if (!spot->reserved_edge)
      spot->reserved_edge = new_edge(spot, target);
   return spot->reserved_edge->target == target ? spot->reserved_edge : NULL;
}

// Makes the edge that the query asks for.
static Edge* add_edge(const Entry* query)
{
   const Edge* wanted = query->edge;
   Spot* spot = wanted->spot;
   Edge* edge = spot->reserved_edge;
   if (!edge || edge->callee || edge->target != query->target)
      edge = new_edge(spot, query->target);
   edge->callee = wanted->callee;
   edge->frame.callee_id = wanted->callee->id;
   edge->role = edge->outer_role = wanted->outer_role;
   edge->next_in_spot = spot->edges;
   spot->edges = edge;
   Entry* entry = VG_(perm_malloc)(sizeof(Entry), sizeof(UWord));
   *entry = (Entry){query->node, edge, query->target};
   VG_(HT_add_node)(entries, entry);
   VG_(addToXA)(edges, &edge);
   return edge;
}

static Edge* find_or_make(Spot* spot, Addr target, Role role, const Registers* registers)
{
   Edge wanted = {.target = target, .spot = spot, .outer_role = role};
   Entry query = {{NULL, edge_hash(spot, target, role)}, &wanted, target};
   Entry* entry = VG_(HT_gen_lookup)(entries, &query, entry_differs);
   if (entry)
      return entry->edge;

   wanted.callee = function_at(target).function;
   entry = VG_(HT_gen_lookup)(entries, &query, entry_differs);
   if (entry) {
      entry->edge->target = target;
      return entry->edge;
   }

   Edge* edge = add_edge(&query);
   edge->user_spot = spot->function->is_library ? NULL : spot;
   edge->is_entry = function_starts_at(target);
   observed = edge;
   for (Stage stage = 0; stage < N_STAGES; stage++)
      NOTIFY(observers[stage], edge, registers);
   observed = NULL;
   if (edge->n_hooks > 0 ||
       (edge->role != role && (role_is_phase(role) || role_is_phase(edge->role))))
      edge->frame.flags = FRAME_SPECIAL;
   else if (edge->role != role)
      edge->frame.flags = FRAME_PART;
   return edge;
}

// Edges that push each other out of the table are looked up again and again. A table with room for
// all of them is worth its memory once that has happened often.
static void count_lookup(void)
{
   static UWord n_lookups;
   UWord n_pairs = recent_edges.mask / sizeof(RecentEdges) + 1;
   if (++n_lookups > 8 * n_pairs && n_pairs < (UWord)VG_(sizeXA)(edges)) {
      core_unmap(recent_edges.pairs, n_pairs * sizeof(RecentEdges));
      make_recent_table(4 * n_pairs);
   }
}

Edge* edge_lookup(const void* from, Spot* spot, Addr target, Role role, const Registers* registers)
{
   Edge* edge = find_or_make(spot, target, role, registers);
   if (partition_is_on)
      partition_use_edge(edge);
   edge->ready_role = role;
   edge->simple_role = edge->frame.flags ? N_ROLES : role;
   count_lookup();
   RecentEdges* pair = edge_recent_pair(from, target, role);
   *pair = (RecentEdges){{(Addr)from + role, target, edge}, pair->newer};
   return edge;
}

Edge* edge_interpreted(Spot* spot, Function* callee)
{
   Edge wanted = {.callee = callee, .spot = spot};
   Entry query = {{NULL, edge_hash(spot, callee->id, ROLE_PROGRAM)}, &wanted};
   Entry* entry = VG_(HT_gen_lookup)(entries, &query, entry_differs);
   return entry ? entry->edge : add_edge(&query);
}

void edge_forget_recent_use(Edge* edge)
{
   edge->ready_role = edge->simple_role = N_ROLES;
}

Cost* edge_watched_cost(Edge* edge)
{
   if (!edge->watched_cost)
      edge->watched_cost = arena_allocate(sizeof(Cost), 64);
   return edge->watched_cost;
}

Cost edge_inclusive_cost(const Edge* edge)
{
   Cost cost = edge->watched_cost ? *edge->watched_cost : (Cost){0};
   for (Event tick = 0; tick < N_TICKS; tick++)
      cost_add_event(&cost, edge->role, tick, edge->plain_ticks[tick]);
   cost_add_misses(&cost, edge->role, edge->plain_misses);
   return cost;
}

void edges_spill_misses(void)
{
   FOR_EACH (Edge*, each, edges) {
      Edge* edge = *each;
      if (!misses_are_none(edge->plain_misses)) {
         cost_add_misses(edge_watched_cost(edge), edge->role, edge->plain_misses);
         edge->plain_misses = (Misses){0};
      }
   }
}

void edges_zero(void)
{
   FOR_EACH (Edge*, each, edges) {
      Edge* edge = *each;
      edge->calls = 0;
      edge->plain_misses = (Misses){0};
      VG_(memset)(edge->plain_ticks, 0, sizeof edge->plain_ticks);
      if (edge->watched_cost)
         *edge->watched_cost = (Cost){0};
   }
}
