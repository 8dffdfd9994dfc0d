// SPDX-License-Identifier: GPL-2.0-or-later
// Whether a stub returns an OCaml value, or a bare number. The machine code is the same, so this
// goes by what surrounds it, and says no when in doubt.
#ifndef GCCOST_OCAML_UNBOXED_H
#define GCCOST_OCAML_UNBOXED_H

#include "engine/stacks/edge.h"

// `edge` is a call from OCaml.
Bool ocaml_returns_value(const Edge* edge);

// The same, and the caller is seen to use it. In bytecode the collector may always come upon it.
Bool ocaml_result_is_used_as_value(const Edge* edge);

#endif
