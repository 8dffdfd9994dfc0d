// SPDX-License-Identifier: GPL-2.0-or-later
// Hooks on the stores that a binary's code makes to one of its variables.
//
// A store that names the variable is always seen. Testing every computed address would be slow, so
// those are tested only in the functions that the caller picks.
#ifndef GCCOST_STORES_H
#define GCCOST_STORES_H

#include "engine/symbols/function.h"

typedef struct {
   const Binary* binary;
   Addr linked;
   Bool (*may_compute_address)(const Function* function);
   // Runs at the end of the store's run of instructions, and may change the role. The value is
   // extended with its sign.
   void (*on_store)(void* context, Long value);
   void* context;
} StoreHook;

void stores_hook(const StoreHook* hook);

#endif
