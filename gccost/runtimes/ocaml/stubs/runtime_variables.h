// SPDX-License-Identifier: GPL-2.0-or-later
// Keeps the runtime's own variables apart from C's in the search for leaks.
//
// The runtime does not clear its pointers to a buffer that it has finished with. OCaml 4's
// `intern_src` still points into the last input of Marshal, which may be a stub's block, or memory
// that malloc has since given to one. That block would never seem to leak.
//
// Such variables are static, so their names may have been stripped, and they lie among those of the
// stubs. So a variable counts as the runtime's once the runtime's code stores to it by name.
#ifndef GCCOST_OCAML_RUNTIME_VARIABLES_H
#define GCCOST_OCAML_RUNTIME_VARIABLES_H

#include "base/support.h"

void ocaml_runtime_variables_init(void);

// As `visit_own_variables` in StubControl.
void ocaml_visit_runtime_variables(void (*visit)(UWord contents, Bool is_exported));

#endif
