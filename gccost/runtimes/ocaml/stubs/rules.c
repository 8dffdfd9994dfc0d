// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/rules.h"

const FfiRule* const ocaml_ffi_rules[] = {
   &naked_pointer_rule,    &unlocked_access_rule, &stale_value_rule,    &missing_root_rule,
   &missing_barrier_rule,  &bad_allocation_rule,  &dangling_roots_rule, &wrong_noalloc_rule,
   &finaliser_misuse_rule, &overrun_rule,         &bad_value_rule,      NULL,
};

void ocaml_report(const FfiRule* rule, UInt detail, const Instruction* instruction)
{
   stub_listener->broken((Violation){rule, detail, stub_listener->place(NULL, instruction)});
}

HChar* ocaml_describe_by_detail(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("%s", detail);
}

enum { ALLOCATES, RAISES, CALLS_BACK, RELEASES, COLLECTS };

const Label ocaml_actions[] = {
   [ALLOCATES] = {"allocates", "allocates"},
   [RAISES] = {"raises", "raises an exception"},
   [CALLS_BACK] = {"calls-back", "calls back into OCaml"},
   [RELEASES] = {"releases", "releases the runtime"},
   [COLLECTS] = {"collects", "lets the collector run"},
   {NULL},
};

UInt ocaml_action_of(const ApiFunction* api)
{
   return api->flags & API_RAISES          ? RAISES
          : api->flags & API_CALLS_BACK    ? CALLS_BACK
          : api->flags & API_RELEASES_LOCK ? RELEASES
          : api->flags & API_ALLOCATES     ? ALLOCATES
                                           : COLLECTS;
}
