// SPDX-License-Identifier: GPL-2.0-or-later
// Looks in an OCaml source file for lines that the compiler did not record. It does not parse, so
// it answers only where one line alone fits.
#ifndef GCCOST_OCAML_SOURCE_TEXT_H
#define GCCOST_OCAML_SOURCE_TEXT_H

#include "base/support.h"

// Whether the text has the module's name as a word, and then a dot.
Bool source_uses_module(const HChar* text, const HChar* module);

// The line of `let name` or `and name`, or else 0.
UInt source_line_of_definition(const HChar* path, const HChar* name);

// The line from `first` to before `end`, within one definition, whose result is that of a function
// of one of the modules, or else `first`. The list ends with NULL.
UInt source_line_of_call(const HChar* path, UInt first, UInt end, const HChar* const* modules);

#endif
