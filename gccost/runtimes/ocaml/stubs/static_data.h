// SPDX-License-Identifier: GPL-2.0-or-later
// The constants that ocamlopt has laid out in the program's data. They never move, but a stub that
// is given a literal in a test will be given a young string elsewhere.
#ifndef GCCOST_OCAML_STATIC_DATA_H
#define GCCOST_OCAML_STATIC_DATA_H

#include "engine/symbols/binary.h"

// Adds the binary's, unless that has been done. It must have been relocated.
void ocaml_static_data_add(const Binary* binary);

Bool ocaml_is_static(Addr address);

// Range: each unit's, by address.
const XArray* ocaml_static_data(void);

// Where a pointer leads. If its block could not have moved this time, a fault is only a warning.
typedef enum { IN_C, IN_STATIC_DATA, IN_MAJOR_HEAP, IN_MINOR_HEAP } Region;
Region ocaml_region_of(Addr address);

#endif
