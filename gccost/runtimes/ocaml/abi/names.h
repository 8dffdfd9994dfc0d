// SPDX-License-Identifier: GPL-2.0-or-later
// The symbols that the native compiler makes.
//
// A function is caml<Unit>__<name>_<stamp>, with a dot before the name from OCaml 5.1 on. A unit's
// own name may hold "__", as in Stdlib__List. Other characters than letters, digits and "_" are
// written as "$" and two hexadecimal digits.
#ifndef GCCOST_OCAML_NAMES_H
#define GCCOST_OCAML_NAMES_H

#include "base/support.h"

Bool ocaml_is_function_symbol(const HChar* symbol);

// Generated code that applies a closure: caml_apply2, caml_curry3_1 and the like.
Bool ocaml_is_apply_symbol(const HChar* symbol);

// "Stdlib.List.map" in a new string, or NULL if the symbol is not an OCaml function.
// An anonymous function keeps its stamp, which is all that it has.
HChar* ocaml_readable_name(const HChar* symbol);

#endif
