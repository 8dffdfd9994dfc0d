// SPDX-License-Identifier: GPL-2.0-or-later
// The audit's view of registered roots (heap/roots.h): those that a stub of this process
// registered.
#ifndef GCCOST_FFI_ROOTS_H
#define GCCOST_FFI_ROOTS_H

#include "heap/roots.h"

void stub_roots_init(void);

// In a forked child.
void stub_roots_forget(void);

Bool stub_roots_include(Addr cell);

// A new array of Root*, by the cell's address.
XArray* stub_roots_sorted(void);

#endif
