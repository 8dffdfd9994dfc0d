// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/module.h"

#include "runtimes/mlton/code.h"
#include "runtimes/mlton/jumps.h"
#include "runtimes/mlton/layout.h"
#include "runtimes/mlton/stub_events.h"
#include "runtimes/stub_events.h"

// In this order, since each part's observers read what the earlier ones decided.
void mlton_attach(Binary* runtime)
{
   mlton_layout_init(runtime);
   mlton_code_init();
   if (mlton_layout.is_native)
      mlton_jumps_init();
   if (stub_listener)
      mlton_stub_events_init();
}
