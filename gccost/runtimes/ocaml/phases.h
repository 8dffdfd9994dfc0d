// SPDX-License-Identifier: GPL-2.0-or-later
// The collector's phases that no exported symbol opens.
#ifndef GCCOST_OCAML_PHASES_H
#define GCCOST_OCAML_PHASES_H

#include "engine/symbols/binary.h"

void ocaml_phases_init(const Binary* runtime);

// OCaml 4 calls observers when a cycle is about to start sweeping.
void ocaml4_observe_marking_end(void (*observer)(void));

#endif
