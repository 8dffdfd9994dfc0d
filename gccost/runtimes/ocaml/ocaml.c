// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/ocaml.h"

#include "runtimes/events.h"
#include "runtimes/heap_events.h"
#include "runtimes/ocaml/carriers.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/phases.h"

// In this order, since each part's observers read what the earlier ones decided.
void ocaml_attach(Object* runtime, const HChar* version)
{
   ocaml_origins_init(runtime);
   ocaml_phases_init(runtime);
   ocaml_fibers_init(runtime);
   if (foreign_listener)
      ocaml_carriers_init();
   if (heap_listener)
      ocaml_heap_init(runtime, version);
}
