// SPDX-License-Identifier: GPL-2.0-or-later
// Native OCaml 5 runs its code on fibers, which effects switch between and which move as they grow.
#ifndef GCCOST_OCAML_FIBERS_H
#define GCCOST_OCAML_FIBERS_H

#include "engine/object.h"

// Does nothing for a runtime without fibers.
void ocaml_fibers_init(const Object* runtime);

#endif
