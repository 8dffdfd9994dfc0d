// SPDX-License-Identifier: GPL-2.0-or-later
// Native OCaml 5 runs its code on fibers, which effects switch between and which move as they grow.
#ifndef GCCOST_OCAML_FIBERS_H
#define GCCOST_OCAML_FIBERS_H

#include "engine/symbols/binary.h"

// Does nothing for a runtime without fibers.
void ocaml_fibers_init(const Binary* runtime);

UWord ocaml_fiber_parent(UWord fiber);

// From a suspended fiber's stack pointer to its top, and then its three handlers.
Range ocaml_fiber_contents(UWord fiber);

#endif
