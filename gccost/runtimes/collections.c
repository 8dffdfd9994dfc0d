// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/collections.h"

#include "engine/edge.h"

typedef struct {
   Bool is_known;
   ULong count;
   Addr variable; // 0 unless the runtime's own counter is used
   UWord variable_at_zero, variable_last_seen;
} Counter;

static Counter tallies[N_COLLECTIONS];
static XArray* counted_kinds; // UInt, by function id: a bit for each kind that a call counts
static const Object* home;
static Bool is_unloaded;

static void read_variable(Counter* tally)
{
   if (tally->variable && !is_unloaded)
      guest_read_word(tally->variable, &tally->variable_last_seen);
}

// The runtime may be in a library that is closed before the program ends.
static void after_collection(const Edge* edge, const Registers* registers)
{
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      read_variable(&tallies[kind]);
}

static void on_entry(const Edge* edge, const Registers* registers)
{
   UInt kinds = *ARRAY_SLOT(UInt, counted_kinds, edge->callee->id);
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      tallies[kind].count += kinds >> kind & 1;
}

// A function that hands over to a compiler's partial copy of itself is still one collection.
static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {on_entry, NULL}, after = {NULL, after_collection};
   if (role_is_phase(edge->role) && !role_is_phase(edge->outer_role) && edge->role != ROLE_FINALISE)
      edge_add_hook(edge, &after);
   UInt kinds = *ARRAY_SLOT(UInt, counted_kinds, edge->callee->id);
   const Function* caller = edge->site->function;
   Bool is_own_copy = caller != edge->callee && caller->name && edge->callee->name &&
                      text_starts_with(edge->callee->name, caller->name) &&
                      edge->callee->name[VG_(strlen)(caller->name)] == '.';
   if (kinds && edge->is_entry && !is_own_copy)
      edge_add_hook(edge, &hook);
}

static void on_unload(Object* object)
{
   is_unloaded |= object == home;
}

void collections_adopt(const Description* description, const Object* object)
{
   home = object;
   counted_kinds = NEW_ARRAY(UInt);
   FOR_EACH (const Rule, rule, description->rules) {
      if (rule->kind != RULE_COUNT && rule->kind != RULE_COUNTER)
         continue;
      Counter* tally = &tallies[rule->collection];
      Addr address = object_address_of(object, rule->symbol);
      tally->is_known |= address != 0;
      if (rule->kind == RULE_COUNTER && !tally->variable)
         tally->variable = address;
   }
   edges_observe(on_edge);
   objects_observe_unload(on_unload);
}

void collections_offer_function(const Rule* rule, const Function* function)
{
   if (!tallies[rule->collection].variable) {
      *ARRAY_SLOT(UInt, counted_kinds, function->id) |= 1U << rule->collection;
      collections_declare_counted(rule->collection);
   }
}

void collections_declare_counted(Collection kind)
{
   tallies[kind].is_known = True;
}

void collections_add(Collection kind)
{
   tallies[kind].count++;
}

Bool collections_count(Collection kind, ULong* count)
{
   Counter* tally = &tallies[kind];
   read_variable(tally);
   *count = tally->variable ? tally->variable_last_seen - tally->variable_at_zero : tally->count;
   return tally->is_known;
}

void collections_zero(void)
{
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
      tallies[kind].count = 0;
      read_variable(&tallies[kind]);
      tallies[kind].variable_at_zero = tallies[kind].variable_last_seen;
   }
}
