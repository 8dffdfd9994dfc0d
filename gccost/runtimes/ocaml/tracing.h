// SPDX-License-Identifier: GPL-2.0-or-later
// Finds what is reachable, from the same roots as the collector, without disturbing the program.
#ifndef GCCOST_OCAML_TRACING_H
#define GCCOST_OCAML_TRACING_H

#include "engine/support.h"

void ocaml_tracing_init(void);

// Returns False if a thread is collecting, or was stopped where its roots are not recorded.
Bool ocaml_trace(void);

// Valid from a successful trace until it is released.
Bool ocaml_is_reachable(Addr header_address);
void ocaml_trace_release(void);

#endif
