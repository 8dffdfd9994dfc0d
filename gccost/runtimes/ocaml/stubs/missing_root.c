// SPDX-License-Identifier: GPL-2.0-or-later
// A stub keeps a value, or a pointer into one, in C memory that is no root, and a later call uses
// it. The fault is the keeper's. A static value never moves, and so gets a warning.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/stubs/stale_uses.h"

static const Label details[] = {{"kept", ""}, {NULL}};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("keeps a pointer to OCaml's heap in C memory, with no root");
}

static void on_use(const StaleUse* use)
{
   if (use->keeper)
      stub_listener->broken((Violation){&missing_root_rule, 0, use->keeper, use->place,
                                        .is_warning = use->region == IN_STATIC_DATA});
}

static void init(void)
{
   ocaml_observe_stale_uses(on_use);
}

const FfiRule missing_root_rule = {"missing-root", details, describe, init,
                                   .other_place = "A later call uses it"};
