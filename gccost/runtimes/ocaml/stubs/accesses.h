// SPDX-License-Identifier: GPL-2.0-or-later
// Watches what stubs do with OCaml's heap: how much they copy, and whether they may.
#ifndef GCCOST_OCAML_ACCESSES_H
#define GCCOST_OCAML_ACCESSES_H

#include "engine/stacks/edge.h"

void ocaml_accesses_init(void);

// The running call has returned.
void ocaml_check_result(const Edge* edge, const Registers* registers);

#endif
