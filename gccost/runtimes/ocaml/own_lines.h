// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the user's own line where debug information gives one of an inlined library function.
//
// `let f b = ...; Buffer.contents b` ends in a jump to Bytes.sub. A jump has no frame descriptor,
// and debug information has only the innermost of the inlined locations, which is in bytes.ml.
#ifndef GCCOST_OCAML_OWN_LINES_H
#define GCCOST_OCAML_OWN_LINES_H

#include "engine/costs/code.h"

// Both are for OCaml functions that are the user's. A line that cannot be found is 0.
Position ocaml_own_start(const Function* function);
Position ocaml_own_position(const Spot* spot);

#endif
