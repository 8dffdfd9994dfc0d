// SPDX-License-Identifier: GPL-2.0-or-later
// Tells the audit of the pointers that C code passes to the runtime, which may keep them.
// accesses.c tells of those that a stub stores in the runtime's blocks.
#ifndef GCCOST_OCAML_GIVING_H
#define GCCOST_OCAML_GIVING_H

#include "base/support.h"

void ocaml_giving_init(void);

// A custom block needs its operations until its finaliser has returned.
void ocaml_giving_begin_finaliser(Addr value);
void ocaml_giving_end_finaliser(void);

#endif
