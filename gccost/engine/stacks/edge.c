// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/edge.h"

#include "base/arena.h"
#include "base/observers.h"
#include "engine/bindings.h"
#include "engine/costs/partition.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node;
   Edge* edge;
   Addr target;
} Entry;

Edge* recent_edges[1 << RECENT_EDGE_BITS];

static VgHashTable* entries;
static OBSERVERS(Edge* edge, const Registers* registers) observers[N_STAGES];
static const Edge* observed; // the edge that they are being shown

// Other code may be loaded at the same address. The edges wait in case it is the same code.
static void on_unload(Binary* binary)
{
   VG_(HT_ResetIter)(entries);
   for (const Entry* entry; (entry = VG_(HT_Next)(entries));)
      if (entry->edge->callee->binary == binary)
         entry->edge->target = 0;
}

void edges_init(void)
{
   entries = VG_(HT_construct)("gccost.edges");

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

static Edge* find_or_make(Spot* spot, Addr target, Role role, const Registers* registers)
{
   Edge wanted = {.target = target, .spot = spot, .outer_role = role, .role = role};
   Entry query = {{NULL, edge_hash(spot, target, role)}, &wanted, target};
   Entry* entry = VG_(HT_gen_lookup)(entries, &query, entry_differs);
   if (entry)
      return entry->edge;

   Placement place = function_at(target);
   wanted.callee = place.function;
   entry = VG_(HT_gen_lookup)(entries, &query, entry_differs);
   if (entry) {
      entry->edge->target = target;
      return entry->edge;
   }

   Edge* edge = arena_allocate(sizeof(Edge), 64);
   *edge = wanted;
   edge->user_spot = spot->function->is_library ? NULL : spot;
   edge->is_entry = function_starts_at(target);
   edge->next_in_spot = spot->edges;
   spot->edges = edge;
   entry = VG_(perm_malloc)(sizeof(Entry), sizeof(UWord));
   *entry = (Entry){query.node, edge, target};
   VG_(HT_add_node)(entries, entry);

   observed = edge;
   for (Stage stage = 0; stage < N_STAGES; stage++)
      NOTIFY(observers[stage], edge, registers);
   observed = NULL;
   if (edge->n_hooks > 0 ||
       (edge->role != role && (role_is_phase(role) || role_is_phase(edge->role))))
      edge->frame_flags = FRAME_SPECIAL;
   else if (edge->role != role)
      edge->frame_flags = FRAME_PART;
   return edge;
}

Edge* edge_lookup(Spot* spot, Addr target, Role role, const Registers* registers)
{
   Edge* edge = find_or_make(spot, target, role, registers);
   if (partition_is_on)
      partition_use_edge(edge);
   return edge;
}

Edge* edge_interpreted(Spot* spot, Function* callee)
{
   Edge wanted = {.callee = callee, .spot = spot, .next_in_spot = spot->edges};
   Entry query = {{NULL, edge_hash(spot, callee->id, ROLE_PROGRAM)}, &wanted};
   Entry* entry = VG_(HT_gen_lookup)(entries, &query, entry_differs);
   if (entry)
      return entry->edge;
   spot->edges = arena_allocate(sizeof(Edge), 64);
   *spot->edges = wanted;
   entry = VG_(perm_malloc)(sizeof(Entry), sizeof(UWord));
   *entry = (Entry){query.node, spot->edges};
   VG_(HT_add_node)(entries, entry);
   return spot->edges;
}

void edge_forget_recent_use(const Edge* edge)
{
   edge->spot->recent_edge = edge->spot->recent_onward_edge = NULL;
   *edge_shared_slot(edge->spot, edge->target, edge->outer_role) = NULL;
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
   return cost;
}

void edges_zero(void)
{
   VG_(HT_ResetIter)(entries);
   for (const Entry* entry; (entry = VG_(HT_Next)(entries));) {
      Edge* edge = entry->edge;
      edge->calls = 0;
      VG_(memset)(edge->plain_ticks, 0, sizeof edge->plain_ticks);
      if (edge->watched_cost)
         *edge->watched_cost = (Cost){0};
   }
}
