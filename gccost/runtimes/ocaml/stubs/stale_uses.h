// SPDX-License-Identifier: GPL-2.0-or-later
// Finds each use of a pointer that a collection could have outdated (provenance.h). One that merely
// lies in a register or in memory is no fault. `stale-value` and `missing-root` divide the uses
// between them, by whether an earlier call kept the pointer.
#ifndef GCCOST_OCAML_STALE_USES_H
#define GCCOST_OCAML_STALE_USES_H

#include "runtimes/ocaml/stubs/static_data.h"

typedef enum {
   USE_READS,
   USE_WRITES,
   USE_STORES,
   USE_RETURNS,
   USE_PASSES,
   USE_RUNTIME_COPIES,
   USE_SYSTEM_CALL,
   N_USES
} Use;

typedef struct {
   Use use;
   Region region;
   const struct Place* place;
   const struct Place* keeper; // where an earlier call stored it in C memory, or NULL
   const struct Edge* mover;   // otherwise the call that could have moved it, if that is known
} StaleUse;

void ocaml_observe_stale_uses(void (*observer)(const StaleUse* use));

#endif
