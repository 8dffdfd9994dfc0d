// SPDX-License-Identifier: GPL-2.0-or-later
// Reads the collector's settings from the runtime's variables, so that OCAMLRUNPARAM and Gc.set
// both count. It also finds the function that searches OCaml 4's free list.
#ifndef GCCOST_OCAML_SETTINGS_H
#define GCCOST_OCAML_SETTINGS_H

void ocaml_settings_init(void);

#endif
