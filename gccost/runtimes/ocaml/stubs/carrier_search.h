// SPDX-License-Identifier: GPL-2.0-or-later
// Reads OCaml values for the C pointers in them.
#ifndef GCCOST_OCAML_CARRIER_SEARCH_H
#define GCCOST_OCAML_CARRIER_SEARCH_H

#include "runtimes/ocaml/stubs/calls.h"

// Fills in what a block's own contents say. Returns False if it cannot be read.
Bool ocaml_describe_carrier(Addr value, UWord header, Carrier* carrier);

// Offers the listener whatever may be a carrier in the running call's result and arguments, as for
// a stub that returns `(value)malloc(n)`. `registers` is NULL if it raised.
void ocaml_search_for_carriers(const Edge* edge, const Registers* registers);

#endif
