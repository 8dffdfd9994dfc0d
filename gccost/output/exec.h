// SPDX-License-Identifier: GPL-2.0-or-later
// Ends a program's profile at exec, and prepares its successor if that is traced.
//
// `gccost run` has the first process followed, so that `dune exec` or `env` leads to the user's
// program, while the compilers that dune starts on the way run natively. Valgrind's own choice is
// all or none, so --trace-children is turned on just for that one call. A fork is followed only
// into the program's own file.
#ifndef GCCOST_EXEC_H
#define GCCOST_EXEC_H

#include "base/support.h"

// Gives a followed successor its argv[0], which Valgrind replaces by the path of the file.
#define NAME_OPTION "--gccost-argv0"

// Names the descriptor that a traced successor has inherited for its log, and must close.
#define LOG_OPTION "--gccost-inherited-log"

// `name` is NULL, and `log` is -1, unless it was handed down.
void exec_init(const HChar* name, Int log);

void exec_before_syscall(UInt number, const UWord* arguments);
void exec_after_syscall(UInt number);

#endif
