// SPDX-License-Identifier: GPL-2.0-or-later
// The cells that C code has registered as roots with the runtime, and not yet removed.
#ifndef GCCOST_HEAP_ROOTS_H
#define GCCOST_HEAP_ROOTS_H

#include "engine/costs/code.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node; // the key is the cell's address
   Bool is_plain;   // every collection scans it, and not only the first
   Spot* spot;      // the user's call that registered it, or NULL
   UInt registrar;  // for the runtime, which divides the cost of scanning roots by it
   // For the audit (ffi/roots.h), which leaves `stub` NULL for a root that is none of its business.
   const Function* stub;
   const struct Place* place;
   Addr block;      // the C block that held the cell when it was registered, if one was found
   UInt block_call; // tells that block from a later one at its address
   Bool is_traced;
} Root;

void roots_init(void);

// Observers fill in their own fields, which start as 0. A cell that is registered twice is shown as
// removed and then added, and keeps its fields.
void roots_observe_added(void (*observer)(Root* root));
void roots_observe_removed(void (*observer)(Root* root));

void roots_add(Addr cell, Bool is_plain);
void roots_remove(Addr cell);

// NULL if the cell is not registered.
Root* roots_find(Addr cell);

// In no order. `visit` must not add or remove any.
void roots_visit(void (*visit)(Root* root, void* context), void* context);

#endif
