// SPDX-License-Identifier: GPL-2.0-or-later
// The static blocks of native code's compilation units, whose fields are the program's globals.
#ifndef GCCOST_OCAML_GLOBALS_H
#define GCCOST_OCAML_GLOBALS_H

#include "base/support.h"

// `unit` is the symbol of the unit's table, or NULL if that was stripped. It stays valid.
void ocaml_visit_globals(void (*visit)(Addr static_block, const HChar* unit));

// "Main" for "camlMain__gc_roots", in a new string; or NULL.
HChar* ocaml_unit_name(const HChar* unit);

#endif
