// SPDX-License-Identifier: GPL-2.0-or-later
// Samples what each site stores through the write barrier: caml_modify and caml_initialize.
#ifndef GCCOST_OCAML_BARRIER_H
#define GCCOST_OCAML_BARRIER_H

void ocaml_barrier_init(void);

#endif
