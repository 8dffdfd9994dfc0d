// SPDX-License-Identifier: GPL-2.0-or-later
// Valgrind's limits on the main stack, threads and address space, which a native run does not have.
//
// They are lifted without a call from here: the linker puts limits.c in the way of two of the
// core's functions (--wrap), since the core builds the stack before it starts the tool.
#ifndef GCCOST_LIMITS_H
#define GCCOST_LIMITS_H

#include "base/support.h"

// Whether the main stack has grown as far as Valgrind allows, though its RLIMIT_STACK allows more.
Bool limits_stack_is_exhausted(void);

// Whether Valgrind would panic if the program started one more thread.
Bool limits_threads_are_exhausted(void);

// The core only pretends to set RLIMIT_STACK, so `ulimit -s unlimited; exec prog` needs this.
void limits_before_exec(void);

#endif
