// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/collections.h"

#include "engine/edge.h"

typedef struct {
   Bool is_known;
   ULong count;
   Addr variable; // 0 unless the runtime's own counter is used
   UWord variable_at_zero;
} Counter;

static Counter tallies[N_COLLECTIONS];
static XArray* counted_kinds; // UInt, by function id: a bit for each kind that a call counts
static const Object* home;

static void on_entry(const Edge* edge, const Registers* registers)
{
   UInt kinds = *ARRAY_SLOT(UInt, counted_kinds, edge->callee->id);
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      tallies[kind].count += kinds >> kind & 1;
}

// A function that hands over to a compiler's partial copy of itself is still one collection.
static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {on_entry, NULL};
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
   for (Collection kind = 0; object == home && kind < N_COLLECTIONS; kind++)
      if (tallies[kind].variable)
         tallies[kind].is_known = False;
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
   const Counter* tally = &tallies[kind];
   UWord now = 0;
   if (!tally->is_known || (tally->variable && !guest_read_word(tally->variable, &now)))
      return False;
   *count = tally->variable ? now - tally->variable_at_zero : tally->count;
   return True;
}

void collections_zero(void)
{
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
      tallies[kind].count = 0;
      if (tallies[kind].variable)
         guest_read_word(tallies[kind].variable, &tallies[kind].variable_at_zero);
   }
}
