// SPDX-License-Identifier: GPL-2.0-or-later
// Counts OCaml 5's domains, for runtimes/domains.h, and has them take turns
// (engine/stacks/turns.h).
#ifndef GCCOST_OCAML_SPAWNING_H
#define GCCOST_OCAML_SPAWNING_H

#include "engine/symbols/binary.h"

void ocaml_spawning_init(const Binary* runtime);

#endif
