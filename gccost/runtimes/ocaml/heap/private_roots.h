// SPDX-License-Identifier: GPL-2.0-or-later
// C code may keep roots anywhere, and show them only to the collector, through
// caml_scan_roots_hook. Boxroot and Coq's machine do. So does the threads library, but its roots
// are on stacks, where they are found anyway.
#ifndef GCCOST_OCAML_PRIVATE_ROOTS_H
#define GCCOST_OCAML_PRIVATE_ROOTS_H

#include "base/support.h"

void ocaml_private_roots_init(void);
Bool ocaml_has_private_roots(void);

// The values in the cells that the hooks have shown to the collector. Since its last visit, C may
// have stored young values in other cells, so unless `has_just_collected` those are guessed.
void ocaml_visit_private_roots(void (*visit)(UWord word), Bool has_just_collected);

#endif
