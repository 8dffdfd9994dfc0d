// SPDX-License-Identifier: GPL-2.0-or-later
// Establishes which OCaml a program has, and which analyses can be trusted on it.
#ifndef GCCOST_OCAML_IDENTITY_H
#define GCCOST_OCAML_IDENTITY_H

#include "runtimes/described/runtime.h"

// Settles the runtime's name and version and whether it is measured, and sets ocaml_abi.
void ocaml_identify(Runtime* runtime);

typedef struct {
   Bool sites;
   Bool stubs, stub_heap; // as the Measures in runtimes/module.h
} Abilities;

// Tells the listeners why they will not hear of the rest, now or whenever that comes to light.
Abilities ocaml_abilities(void);

#endif
