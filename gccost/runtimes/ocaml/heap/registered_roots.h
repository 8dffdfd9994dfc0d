// SPDX-License-Identifier: GPL-2.0-or-later
// Keeps heap/roots.h up to date with caml_register_global_root and its kin.
#ifndef GCCOST_OCAML_REGISTERED_ROOTS_H
#define GCCOST_OCAML_REGISTERED_ROOTS_H

void ocaml_registered_roots_init(void);

#endif
