// SPDX-License-Identifier: GPL-2.0-or-later
// A stub returns `(value)malloc(n)`, or stores that in a field, with no block around it.
// The audit comes across these as it follows C memory, and bad_value.c finds pointers to C's static
// data, so the rule has no hooks of its own.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/abi/versions.h"

static const Label details[] = {
   [NAKED_IN_C_HEAP] = {"passed-off", ""}, [NAKED_ELSEWHERE] = {"static", ""}, {NULL}};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("passes off a C pointer as an OCaml value");
}

// OCaml 4 has a table of its heap's pages, and so ignores such a pointer.
static Bool is_tolerated(void)
{
   return ocaml_abi.has_collector_of_4;
}

const FfiRule naked_pointer_rule = {"naked-pointer", details, describe, NULL, is_tolerated};
