// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/rules.h"

const FfiRule* const ocaml_ffi_rules[] = {
   &naked_pointer_rule,
   &unlocked_access_rule,
   &stale_value_rule,
   NULL,
};
