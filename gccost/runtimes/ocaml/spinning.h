// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the places where OCaml 5's runtime spins for another thread, so that it gives way there
// (engine/stacks/turns.h).
#ifndef GCCOST_OCAML_SPINNING_H
#define GCCOST_OCAML_SPINNING_H

#include "engine/symbols/binary.h"

void ocaml_spinning_init(const Binary* runtime);

#endif
