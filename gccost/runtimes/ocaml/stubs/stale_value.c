// SPDX-License-Identifier: GPL-2.0-or-later
// A stub uses a value, or a pointer into one, after a call that may collect. It needed CAMLparam or
// CAMLlocal. Only a compaction moves an old value, and nothing a static one, so those get a
// warning.
#include "runtimes/ocaml/stubs/rules.h"

#include "runtimes/ocaml/stubs/stale_uses.h"

static const Label details[] = {
   [USE_READS] = {"reads", "reads through"},
   [USE_WRITES] = {"writes", "writes through"},
   [USE_STORES] = {"stores", "stores"},
   [USE_RETURNS] = {"returns", "returns"},
   [USE_PASSES] = {"passes", "passes the runtime"},
   [USE_RUNTIME_COPIES] = {"copies-after-allocating", "has the runtime copy from"},
   [USE_SYSTEM_CALL] = {"system-call", "gives a system call"},
   [N_USES] = {NULL},
};

static HChar* describe(const HChar* detail, ULong count, ULong bytes)
{
   return text_format("%s an address that a collection could have outdated", detail);
}

static void on_use(const StaleUse* use)
{
   if (!use->keeper)
      stub_listener->broken(
         (Violation){&stale_value_rule, use->use, use->place,
                     use->mover ? stub_listener->place_of_call(use->mover) : NULL,
                     .is_warning = use->region != IN_MINOR_HEAP});
}

static void init(void)
{
   ocaml_observe_stale_uses(on_use);
}

const FfiRule stale_value_rule = {"stale-value", details, describe, init,
                                  .other_place = "The value could have moved in the call"};
