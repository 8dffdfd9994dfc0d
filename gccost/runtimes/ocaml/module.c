// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/module.h"

#include "runtimes/described/collections.h"
#include "runtimes/described/rules.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/abi/names.h"
#include "runtimes/ocaml/abi/state.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/ephemerons.h"
#include "runtimes/ocaml/failure.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/heap/registered_roots.h"
#include "runtimes/ocaml/heap/tracing.h"
#include "runtimes/ocaml/heap_events.h"
#include "runtimes/ocaml/identity.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"
#include "runtimes/ocaml/sites.h"
#include "runtimes/ocaml/spawning.h"
#include "runtimes/ocaml/stubs/rules.h"
#include "runtimes/ocaml/stubs/stub_events.h"
#include "runtimes/stub_events.h"

// Call stacks need origins and fibers, even where the collector is not measured.
static void attach(Binary* runtime, const HChar* version)
{
   ocaml_origins_init(runtime);
   ocaml_failure_init();
   if (runtime_found()->is_measured) {
      rules_declare_measured(ROLE_FOREIGN);
      ocaml_phases_init(runtime);
      ocaml_ephemerons_init(runtime);
      ocaml_spawning_init(runtime);
   }
   if (ocaml_abi.version && ocaml_abi.version->never_compacts)
      collections_declare_counted(COLLECTION_COMPACTION);
   ocaml_fibers_init(runtime);
   if (!heap_listener && !stub_listener)
      return;

   Abilities can = ocaml_abilities();
   sites_init();
   ocaml_sites_init();
   ocaml_registered_roots_init();
   if (can.sites || can.stub_heap) {
      ocaml_state_init();
      ocaml_heap_map_init();
      ocaml_domains_init();
      ocaml_tracing_init();
   }
   if (can.stubs)
      ocaml_stub_events_init(can.stub_heap);
   if (can.sites)
      ocaml_heap_events_init();
}

const RuntimeModule ocaml_module = {
   .name = "ocaml",
   .can_measure = {[MEASURES_SITES] = True,
                   [MEASURES_REASONS] = True,
                   [MEASURES_STUBS] = True,
                   [MEASURES_STUB_HEAP] = True},
   .counts_others_as_foreign = True,
   .identify = ocaml_identify,
   .attach = attach,
   .decode_name = ocaml_readable_name,
   .has_unmistakable_names = True,
   .ffi_rules = ocaml_ffi_rules,
};
