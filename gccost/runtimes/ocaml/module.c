// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/module.h"

#include "runtimes/heap_events.h"
#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/failure.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/registered_roots.h"
#include "runtimes/ocaml/heap/tracing.h"
#include "runtimes/ocaml/heap_events.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"
#include "runtimes/ocaml/sites.h"
#include "runtimes/ocaml/spawning.h"
#include "runtimes/ocaml/stubs/rules.h"
#include "runtimes/ocaml/stubs/stub_events.h"
#include "runtimes/stub_events.h"

static void attach(Binary* runtime, const HChar* version)
{
   ocaml_origins_init(runtime);
   ocaml_failure_init();
   ocaml_phases_init(runtime);
   ocaml_spawning_init(runtime);
   ocaml_fibers_init(runtime, version);
   if (!heap_listener && !stub_listener)
      return;

   const HChar* unknown_layout = ocaml_abi_init(runtime, version);
   sites_init();
   ocaml_sites_init();
   ocaml_registered_roots_init();
   if (!unknown_layout) {
      ocaml_heap_map_init();
      ocaml_domains_init();
      ocaml_tracing_init();
   }
   if (stub_listener)
      ocaml_stub_events_init(!unknown_layout);
   if (heap_listener && unknown_layout)
      heap_listener->give_up(OBSTACLE_UNKNOWN_LAYOUT, unknown_layout);
   else if (heap_listener)
      ocaml_heap_events_init();
}

const RuntimeModule ocaml_module = {
   .name = "ocaml",
   .can_measure = {[MEASURES_SITES] = True, [MEASURES_STUBS] = True, [MEASURES_STUB_HEAP] = True},
   .attach = attach,
   .decode_name = ocaml_readable_name,
   .has_unmistakable_names = True,
   .ffi_rules = ocaml_ffi_rules,
};
