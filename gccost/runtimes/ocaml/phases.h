// SPDX-License-Identifier: GPL-2.0-or-later
// The collector's phases that no exported symbol opens.
#ifndef GCCOST_OCAML_PHASES_H
#define GCCOST_OCAML_PHASES_H

#include "engine/symbols/function.h"

void ocaml_phases_init(const Binary* runtime);

// Whether it does a slice of a major cycle, or all that is left of one.
Bool ocaml_drives_major_collector(const Function* function);

// OCaml 5: whether this is one of the functions by which a domain asks to stop the world.
Bool ocaml_requests_stop(const Function* function);

// Within a stop-the-world section: whether it was another domain that asked for it.
Bool ocaml_follows_stop(void);

// OCaml 4 calls observers when a cycle is about to start sweeping.
void ocaml4_observe_marking_end(void (*observer)(void));

#endif
