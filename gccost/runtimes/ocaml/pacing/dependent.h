// SPDX-License-Identifier: GPL-2.0-or-later
// Dependent memory, which stubs declare with caml_alloc_dependent_memory and withdraw with
// caml_free_dependent_memory.
//
// It is weighed against itself, not against the heap. With a space_overhead of 120, a slice does
// 220/120 cycles times the share of all dependent memory that was declared since the last slice.
#ifndef GCCOST_OCAML_DEPENDENT_H
#define GCCOST_OCAML_DEPENDENT_H

#include "base/support.h"

void ocaml_dependent_init(void);

#endif
