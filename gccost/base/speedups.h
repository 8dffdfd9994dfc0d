// SPDX-License-Identifier: GPL-2.0-or-later
// Makes Valgrind's core itself faster, and changes no result. The linker sends a few of its calls
// through here.
#ifndef GCCOST_SPEEDUPS_H
#define GCCOST_SPEEDUPS_H

#include "base/support.h"

#include "libvex_ir.h"

// Call it with NULL as a block's instrumentation starts, and then with the result, if optimising
// that again would gain nothing.
void speedups_note_tidy_block(const IRSB* block);

#endif
