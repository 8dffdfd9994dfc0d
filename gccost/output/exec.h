// SPDX-License-Identifier: GPL-2.0-or-later
// Ends a program's profile at exec, and prepares its successor if that is traced.
//
// `gccost run` has the first process followed, so that `dune exec` or `env` leads to the user's
// program, while the compilers that dune starts on the way run natively. Valgrind's own choice is
// all or none, so --trace-children is turned on just for that one call.
#ifndef GCCOST_EXEC_H
#define GCCOST_EXEC_H

#include "base/support.h"

// Gives a followed successor its argv[0], which Valgrind replaces by the path of the file.
#define NAME_OPTION "--gccost-argv0"

// `name` is NULL unless it was handed down.
void exec_init(const HChar* name);

void exec_before_syscall(UInt number, const UWord* arguments);
void exec_after_syscall(UInt number);

#endif
