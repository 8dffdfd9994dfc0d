// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the values in which stubs hand C memory to OCaml, and tells the stub listener of them.
#ifndef GCCOST_OCAML_CARRIERS_H
#define GCCOST_OCAML_CARRIERS_H

#include "runtimes/ocaml/stubs/calls.h"

// Without a view of the heap, only what stubs allocate is seen, and not what they return or fill.
void ocaml_carriers_init(Bool sees_heap);

// The running call is about to call back, or has returned. `registers` is NULL if it raised.
void ocaml_carriers_before_callback(void);
void ocaml_carriers_after_call(const Edge* edge, const Registers* registers);

void ocaml_carriers_flush(void);

#endif
