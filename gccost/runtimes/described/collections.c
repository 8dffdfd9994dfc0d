// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/described/collections.h"

#include "runtimes/described/generations.h"
#include "runtimes/described/lookup.h"

typedef struct {
   Bool is_known, has_reactions;
   ULong count;
   const Symbol* symbol; // NULL unless the runtime's own counter is used
   Addr variable;
   Long variable_last_seen;
} Counter;

typedef struct Tallies {
   Counter kinds[N_COLLECTIONS];
   Bool is_unloaded;
} Tallies;

// What a call of a function counts.
typedef struct {
   Tallies* tallies;
   UInt kinds; // a bit for each
} Counted;

static XArray* counted; // Counted, by function id

static void read_variable(const Tallies* tallies, Counter* counter)
{
   if (counter->variable && !tallies->is_unloaded)
      guest_read_integer(counter->variable, (Int)counter->symbol->size,
                         &counter->variable_last_seen);
}

// The runtime may be in a library that is closed before the program ends.
static void after_collection(const Edge* edge, const Registers* registers, const void* data)
{
   FOR_EACH (const Runtime*, runtime, runtimes_all())
      for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
         read_variable((*runtime)->tallies, &(*runtime)->tallies->kinds[kind]);
}

static void on_entry(const Edge* edge, const Registers* registers, const void* data)
{
   Counted call = *ARRAY_SLOT(Counted, counted, edge->callee->id);
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      call.tallies->kinds[kind].count += call.kinds >> kind & 1;
}

Bool collections_edge_is_call(const Edge* edge)
{
   const Function* caller = edge->spot->function;
   Bool is_own_copy = caller != edge->callee && caller->name && edge->callee->name &&
                      text_starts_with(edge->callee->name, caller->name) &&
                      edge->callee->name[VG_(strlen)(caller->name)] == '.';
   return edge->is_entry && !is_own_copy;
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"count collection", HOOK_COUNT, on_entry, NULL};
   static const Hook after = {"read counters", HOOK_COUNT, NULL, after_collection};
   if (role_is_phase(edge->role) && !role_is_phase(edge->outer_role) && edge->role != ROLE_FINALISE)
      edge_add_hook(edge, &after, NULL);
   if (ARRAY_SLOT(Counted, counted, edge->callee->id)->kinds && collections_edge_is_call(edge))
      edge_add_hook(edge, &hook, NULL);
}

static void on_unload(Binary* binary)
{
   FOR_EACH (const Runtime*, runtime, runtimes_all())
      (*runtime)->tallies->is_unloaded |= (*runtime)->binary == binary;
}

// An executable that names a library's variable has a copy of it, which both then use.
static void on_load(Binary* binary)
{
   if (!binary->image.is_executable)
      return;
   FOR_EACH (const Runtime*, runtime, runtimes_all()) {
      for (Collection kind = 0; kind < N_COLLECTIONS; kind++) {
         Counter* counter = &(*runtime)->tallies->kinds[kind];
         const Symbol* copy = counter->symbol && !counter->symbol->is_local
                                 ? binary_find_symbol(binary, counter->symbol->name)
                                 : NULL;
         if (copy && !copy->is_local)
            counter->variable = copy->address + binary->bias;
      }
   }
}

void collections_init(void)
{
   counted = NEW_ARRAY(Counted);
   binaries_observe_load(on_load);
   binaries_observe_unload(on_unload);
}

void collections_adopt(Runtime* runtime)
{
   runtime->tallies = NEW(Tallies);
   FOR_EACH (const Rule, rule, runtime->description->rules) {
      if (rule->kind != RULE_COUNTER && (rule->kind != RULE_COUNT || !runtime->is_measured))
         continue;
      Counter* counter = &runtime->tallies->kinds[rule->collection];
      if (rule->kind == RULE_COUNT) {
         counter->is_known |= lookup_has_function(runtime->binary, rule->symbol);
      } else if (!counter->symbol &&
                 (counter->symbol = lookup_integer(runtime->binary, rule->symbol))) {
         counter->variable = counter->symbol->address + runtime->binary->bias;
         counter->is_known = True;
      }
   }
   if (VG_(sizeXA)(runtimes_all()) == 1)
      edges_observe(STAGE_READ, on_edge);
}

void collections_offer_function(const Runtime* runtime, const Rule* rule, const Function* function)
{
   Counter* counter = &runtime->tallies->kinds[rule->collection];
   if (counter->variable || counter->has_reactions)
      return;
   Counted* call = ARRAY_SLOT(Counted, counted, function->id);
   *call = (Counted){runtime->tallies, call->kinds | 1U << rule->collection};
   counter->is_known = True;
}

void collections_declare_reacting(const Runtime* runtime, Collection kind)
{
   runtime->tallies->kinds[kind].is_known = runtime->tallies->kinds[kind].has_reactions = True;
}

void collections_add_to(const Runtime* runtime, Collection kind)
{
   runtime->tallies->kinds[kind].count++;
}

void collections_give_up(const Runtime* runtime)
{
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      runtime->tallies->kinds[kind].is_known = False;
   generations_give_up(runtime);
}

Bool collections_count_of(const Runtime* runtime, Collection kind, ULong* count)
{
   Counter* counter = &runtime->tallies->kinds[kind];
   read_variable(runtime->tallies, counter);
   *count = counter->variable ? (ULong)counter->variable_last_seen : counter->count;
   return counter->is_known;
}

void collections_declare_counted(Collection kind)
{
   runtime_found()->tallies->kinds[kind].is_known = True;
}

void collections_add(Collection kind)
{
   collections_add_to(runtime_found(), kind);
}

Bool collections_count(Collection kind, ULong* count)
{
   *count = 0;
   return runtime_found() && collections_count_of(runtime_found(), kind, count);
}
