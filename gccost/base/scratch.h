// SPDX-License-Identifier: GPL-2.0-or-later
// An array for work that is done many times over, and may be as large as a heap. Having the kernel
// map and clear it each time would take longer than the work, so a small one is kept.
#ifndef GCCOST_SCRATCH_H
#define GCCOST_SCRATCH_H

#include "base/support.h"

// A static one starts with no room. Sizes are in bytes.
typedef struct {
   void* start;
   SizeT capacity;
} Scratch;

void* scratch_zeroed(Scratch* scratch, SizeT size);

// Makes more room, and keeps what was in the old.
void scratch_grow(Scratch* scratch);

// Its contents are no longer needed.
void scratch_put_away(Scratch* scratch);

#endif
