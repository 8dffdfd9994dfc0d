// SPDX-License-Identifier: GPL-2.0-or-later
// The pointers that C code has given to the runtime, and whether the runtime still has them.
//
// The runtime's memory is full of old pointers: to buffers that it has freed, in blocks that it has
// not cleared, and on stacks. Any of them would hide a leak. So a word there counts only if it is
// just what was given, and was given since the block that it points into was made.
#ifndef GCCOST_FFI_GIFTS_H
#define GCCOST_FFI_GIFTS_H

#include "base/support.h"

void gifts_init(void);

// As `given` and `awaited` in StubListener.
Bool gifts_add(Addr pointer);
void gifts_count_finalisers(Addr pointer, Int change);

// In a search (search.h), these reach the blocks that the runtime's variables and blocks point to,
// and those that a finaliser is still to be given.
void gifts_reach_kept(void);
void gifts_reach_awaited(void);

#endif
