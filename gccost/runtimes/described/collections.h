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
// What was counted cannot be trusted, so all numbers become unknown.
void collections_give_up(const Runtime* runtime);

// Returns False if the number is unknown.
Bool collections_count_of(const Runtime* runtime, Collection kind, ULong* count);

// The rest are about the program's own runtime. The first two are for its code, where no rule can
// count.
void collections_declare_counted(Collection kind);
void collections_add(Collection kind);
Bool collections_count(Collection kind, ULong* count);

#endif
