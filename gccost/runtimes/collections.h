// SPDX-License-Identifier: GPL-2.0-or-later
// Counts collections as the runtime itself does.
#ifndef GCCOST_COLLECTIONS_H
#define GCCOST_COLLECTIONS_H

#include "engine/function.h"
#include "runtimes/description.h"

// A kind is counted by the first `counter` variable that exists, and otherwise by `count` rules.
void collections_adopt(const Description* description, const Object* object);

// `function` matches a `count` rule.
void collections_offer_function(const Rule* rule, const Function* function);

// For a runtime's own code, where no rule can count.
void collections_declare_counted(Collection kind);
void collections_add(Collection kind);

// Returns False if the number is unknown.
Bool collections_count(Collection kind, ULong* count);

void collections_zero(void);

#endif
