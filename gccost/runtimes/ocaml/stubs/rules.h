// SPDX-License-Identifier: GPL-2.0-or-later
// The rules of OCaml's C interface. Each is a file of its own in this folder.
#ifndef GCCOST_OCAML_RULES_H
#define GCCOST_OCAML_RULES_H

#include "runtimes/ffi_rule.h"

extern const FfiRule naked_pointer_rule;
extern const FfiRule unlocked_access_rule;
extern const FfiRule stale_value_rule;

// Ends with NULL.
extern const FfiRule* const ocaml_ffi_rules[];

#endif
