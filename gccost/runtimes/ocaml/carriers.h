// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the custom blocks that stubs make, and tells the foreign listener of them (events.h).
// Bigarrays and nativeints are custom blocks too.
#ifndef GCCOST_OCAML_CARRIERS_H
#define GCCOST_OCAML_CARRIERS_H

void ocaml_carriers_init(void);

#endif
