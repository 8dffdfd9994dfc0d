// SPDX-License-Identifier: GPL-2.0-or-later
// Tells ML code from the runtime and from foreign C, and gives the calls between them their roles.
#ifndef GCCOST_MLTON_CODE_H
#define GCCOST_MLTON_CODE_H

#include "engine/stacks/edge.h"

typedef enum __attribute__((packed)) {
   MLTON_FOREIGN,
   MLTON_RUNTIME, // with the C part of the Basis Library
   MLTON_ML,      // a native function, or one of the C generator's chunks
   MLTON_GATE,    // enters ML code from C: `main`'s body, or an _export
} MltonOrigin;

void mlton_code_init(void);

MltonOrigin mlton_origin(const Function* function);

// Whether the edge is the call of an _import.
Bool mlton_is_stub_call(const Edge* edge);

#endif
