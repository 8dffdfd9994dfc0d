// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the custom blocks that a stub was given and has not registered, when it calls something
// that may collect. Their finalisers could then free C memory that the stub goes on to use, which
// is a `use-after-free` (StubListener's `owner_is_unheld`).
#ifndef GCCOST_OCAML_UNHELD_OWNERS_H
#define GCCOST_OCAML_UNHELD_OWNERS_H

void ocaml_unheld_owners_init(void);

#endif
