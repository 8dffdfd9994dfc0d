// SPDX-License-Identifier: GPL-2.0-or-later
// Counts collections as each runtime itself does.
#ifndef GCCOST_COLLECTIONS_H
#define GCCOST_COLLECTIONS_H

#include "engine/stacks/edge.h"
#include "runtimes/described/runtime.h"

void collections_init(void);

// A kind is counted by the first `counter` variable that exists, and otherwise by events.
void collections_adopt(Runtime* runtime);

// `function` matches a `count` rule.
void collections_offer_function(const Runtime* runtime, const Rule* rule, const Function* function);

// Whether the edge starts a call that counts. A function that hands over to a compiler's partial
// copy of itself is still one call.
Bool collections_edge_is_call(const Edge* edge);

// For reactions, whose counts replace those of `count` rules.
void collections_declare_reacting(const Runtime* runtime, Collection kind);
void collections_add_to(const Runtime* runtime, Collection kind);
void collections_declare_generations(const Runtime* runtime);
void collections_begin_generation(const Runtime* runtime, Long generation);
// As that, but for work that is not counted as a collection.
void collections_work_for_generation(const Runtime* runtime, Long generation);
// What was counted cannot be trusted, so all numbers become unknown.
void collections_give_up(const Runtime* runtime);

// Returns False if the number is unknown.
Bool collections_count_of(const Runtime* runtime, Collection kind, ULong* count);

// The rest are about the program's own runtime. The first two are for its code, where no rule can
// count.
void collections_declare_counted(Collection kind);
void collections_add(Collection kind);
Bool collections_count(Collection kind, ULong* count);

// A generation has the collector's instructions from each of its collections to the next of any.
// But marking and sweeping may go on in the background, as with GHC's -xn, so they are the
// oldest's.
typedef struct {
   ULong collections, instructions;
   ULong examined, freed; // objects
} Generation;

// Observers are told as each collection of a generation begins.
void collections_observe(void (*observer)(const Runtime* runtime, Long generation));

// For a module that counts objects. Adds to the generation of the latest collection.
void collections_add_objects(const Runtime* runtime, ULong examined, ULong freed);
void collections_declare_objects(const Runtime* runtime);
Bool collections_count_objects(void);

// Returns how many there are, up to the oldest collected so far; 0 if they are unknown.
UInt collections_by_generation(Generation generations[N_GENERATIONS]);
void collections_zero_generations(void);

#endif
