// SPDX-License-Identifier: GPL-2.0-or-later
// The blocks that the runtime has got from malloc for itself. They are not the program's, and are
// never judged, but they may be all that points to a block that a stub has given it (gifts.h).
#ifndef GCCOST_FFI_RUNTIME_BLOCKS_H
#define GCCOST_FFI_RUNTIME_BLOCKS_H

#include "base/support.h"

void runtime_blocks_init(void);

// This also marks it in stub_watch.h, so that a stub's stores there are seen.
void runtime_block_add(Addr start, SizeT size);

// Does nothing unless one starts there.
void runtime_block_remove(Addr start);

// Visits each word of all but those that hold the managed heap, and returns how many there were.
UWord runtime_blocks_visit(void (*visit)(UWord word));

#endif
