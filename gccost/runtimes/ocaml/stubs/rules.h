// SPDX-License-Identifier: GPL-2.0-or-later
// The rules of OCaml's C interface. Each is a file of its own in this folder.
#ifndef GCCOST_OCAML_RULES_H
#define GCCOST_OCAML_RULES_H

#include "runtimes/ocaml/abi/api.h"
#include "runtimes/stub_events.h"

extern const FfiRule naked_pointer_rule, unlocked_access_rule, stale_value_rule, missing_root_rule,
   missing_barrier_rule, bad_allocation_rule, dangling_roots_rule, wrong_noalloc_rule,
   finaliser_misuse_rule, overrun_rule, bad_value_rule;

enum { NAKED_IN_C_HEAP, NAKED_ELSEWHERE }; // the audit reports the first, as detail 0

// Ends with NULL.
extern const FfiRule* const ocaml_ffi_rules[];

// The rule is broken here and now. `instruction` may be NULL.
void ocaml_report(const FfiRule* rule, UInt detail, const Instruction* instruction);

// The `describe` of a rule whose details are each a whole sentence.
HChar* ocaml_describe_by_detail(const HChar* detail, ULong count, ULong bytes);

// The details of the rules that forbid all that may collect, and the one that fits a function.
extern const Label ocaml_actions[];
UInt ocaml_action_of(const ApiFunction* api);

#endif
