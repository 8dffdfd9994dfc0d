// SPDX-License-Identifier: GPL-2.0-or-later
// Finds what a description names in a binary. These search whole tables, so they are for load
// time.
#ifndef GCCOST_LOOKUP_H
#define GCCOST_LOOKUP_H

#include "engine/symbols/function.h"
#include "runtimes/described/description.h"

// A compiler's copy of a function is that function, and a C++ name needs no parameter list.
Bool lookup_function_matches(const Function* function, const HChar* wanted);
Bool lookup_has_function(const Binary* binary, const HChar* wanted);
// `list` has commas between the names.
Bool lookup_has_any_function(const Binary* binary, const HChar* list);

// False if the compiler has made a copy of the function, which may take other arguments.
Bool lookup_keeps_arguments(const Binary* binary, const HChar* wanted);

// A symbol of any kind, or PROVIDER:NAME for a probe.
Bool lookup_has(const Binary* binary, const HChar* wanted);

// A new string that says why `wanted` was not found as `kind`, such as "a function".
HChar* lookup_why_not(const Binary* binary, const HChar* wanted, const HChar* kind);

// Prefers a global variable to a static one. The compiler numbers a function's, as in "state.0".
const Symbol* lookup_variable(const Binary* binary, const HChar* wanted);
// The same, if it has the size of an integer.
const Symbol* lookup_integer(const Binary* binary, const HChar* wanted);

// `field` is a number, or a function that starts by loading or storing that field of its first
// argument. Reading the offset from such an accessor keeps it right from version to version.
Bool lookup_offset(const Binary* binary, const HChar* field, UWord* offset);

Bool lookup_has_text(const Binary* binary, const HChar* text);

// What the binary lacks of the `requires` and `needs` lines, or NULL.
const HChar* lookup_first_missing(const Binary* binary, const Description* description);

// The version or mode, or NULL if it is not established.
const HChar* lookup_variant(const Binary* binary, const XArray* variants);

#endif
