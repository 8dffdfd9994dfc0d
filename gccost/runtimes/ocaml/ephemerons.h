// SPDX-License-Identifier: GPL-2.0-or-later
// Tells the marking of ephemerons from other marking. The code has no exported name, but it is the
// only part of the marker that reads caml_ephe_none.
//
// In OCaml 5 it is a function of its own, which gets the phase `weak`. OCaml 4 has it inlined in
// the marker, which turns to ephemerons once all else is marked. So there the rest of that cycle's
// marking is counted apart (mechanisms.h), and stays in the phase `mark`.
#ifndef GCCOST_OCAML_EPHEMERONS_H
#define GCCOST_OCAML_EPHEMERONS_H

#include "engine/symbols/binary.h"

void ocaml_ephemerons_init(const Binary* runtime);

#endif
