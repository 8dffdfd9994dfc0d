// SPDX-License-Identifier: GPL-2.0-or-later
// Tells the audit which stubs the program has, whether or not they run.
#ifndef GCCOST_OCAML_EXTERNALS_H
#define GCCOST_OCAML_EXTERNALS_H

#include "engine/symbols/function.h"

void ocaml_externals_init(void);

// Whether it is a stub of the threads library, which is part of the runtime in all but name: it
// passes the lock around, and has roots of its own.
Bool ocaml_is_threads_stub(const Function* stub);

#endif
