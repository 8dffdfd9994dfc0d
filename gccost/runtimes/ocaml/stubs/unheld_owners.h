// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the custom blocks that a stub was given and has not registered, when it calls something
// that may collect. Their finalisers could then free C memory that the stub goes on to use, which
// is a `use-after-free` (StubListener's `owner_is_unheld`). That is so unless the stub has first
// taken a reference of its own, which shows as a count in that memory that has gone up by one.
#ifndef GCCOST_OCAML_UNHELD_OWNERS_H
#define GCCOST_OCAML_UNHELD_OWNERS_H

#include "runtimes/ocaml/stubs/calls.h"

void ocaml_unheld_owners_init(void);

// Only calls that this is told of are looked at. The first few from each place are enough.
enum { CALLS_WITH_OWNERS_CHECKED = 64 };
void ocaml_unheld_owners_begin(const Call* call);

#endif
