// SPDX-License-Identifier: GPL-2.0-or-later
// The functions of the C library that lose a pointer's provenance before they use it (shadow.h).
// Their arguments are judged as they are called.
#ifndef GCCOST_OCAML_C_LIBRARY_H
#define GCCOST_OCAML_C_LIBRARY_H

#include "runtimes/ocaml/stubs/provenance.h"

void ocaml_c_library_init(void);

// A stub passes one of them a pointer that is stale.
void ocaml_observe_stale_buffers(void (*observer)(Addr buffer, Provenance provenance,
                                                  Bool is_written));

// That of the buffer which the running one has been given to fill, or 0.
Provenance ocaml_buffer_being_filled(void);

#endif
