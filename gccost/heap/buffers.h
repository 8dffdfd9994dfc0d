// SPDX-License-Identifier: GPL-2.0-or-later
// When a Buffer was last written to. It allocates only as it doubles, so no site can tell whether
// it is still filling. But its record holds its length, and so differs from one walk to the next.
#ifndef GCCOST_HEAP_BUFFERS_H
#define GCCOST_HEAP_BUFFERS_H

#include "base/support.h"

// Only the latest few are watched.
void buffers_watch(Addr block, UWord words);

void buffers_look(ULong time);

// The time of a look since which it has changed, or 0.
ULong buffers_written_after(Addr block);

#endif
