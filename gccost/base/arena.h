// SPDX-License-Identifier: GPL-2.0-or-later
// Memory for the records that helpers follow as the program runs. It is dense, and never freed.
#ifndef GCCOST_ARENA_H
#define GCCOST_ARENA_H

#include "base/support.h"

// Zeroed. `alignment` is a power of two.
void* arena_allocate(SizeT size, SizeT alignment);

#endif
