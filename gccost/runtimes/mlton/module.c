// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/module.h"

#include "runtimes/mlton/code.h"
#include "runtimes/mlton/heap_events.h"
#include "runtimes/mlton/jumps.h"
#include "runtimes/mlton/layout.h"
#include "runtimes/mlton/stub_events.h"
#include "runtimes/stub_events.h"

static void attach(Binary* runtime, const HChar* version)
{
   mlton_layout_init(runtime);
   mlton_code_init();
   if (mlton_layout.is_native)
      mlton_jumps_init();
   if (stub_listener && module_is_ported(&mlton_module))
      mlton_stub_events_init();
}

const RuntimeModule mlton_module = {"mlton",
                                    {[MEASURES_SITES] = True, [MEASURES_STUBS] = True},
                                    .only_on = "amd64",
                                    .attach = attach,
                                    .offer_sites = mlton_offer_sites};
