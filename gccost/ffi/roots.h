// SPDX-License-Identifier: GPL-2.0-or-later
// The roots that stubs have registered with the runtime and not removed.
#ifndef GCCOST_FFI_ROOTS_H
#define GCCOST_FFI_ROOTS_H

#include "ffi/places.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node; // by the cell's address
   const Place* place;
   const Function* stub;
   Addr block;      // the C block that held the cell when it was registered, if one was found
   UInt block_call; // tells that block from a later one at its address
   Bool is_traced;  // for reach.c
} Root;

void registry_init(void);
void registry_zero(void);

void registry_add(const Function* stub, Addr cell, Bool is_plain);
void registry_remove(Addr cell);

Root* registry_find(Addr cell);
void registry_visit(void (*visit)(Range cell));

// Root*, in a block that the caller frees. It is NULL if there are none.
Root** registry_all(UInt* count);

#endif
