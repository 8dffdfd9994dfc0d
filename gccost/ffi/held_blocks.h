// SPDX-License-Identifier: GPL-2.0-or-later
// The C blocks whose address a stub's own code has held, and that have not crossed. If nothing can
// reach one, the stub has lost it. Other blocks are not judged, since libraries disguise pointers.
//
// A stub's own code is all that is in its binary. It holds what a function from elsewhere returns
// to it, or stores in its frame, if that is a block which the call has made.
#ifndef GCCOST_FFI_HELD_BLOCKS_H
#define GCCOST_FFI_HELD_BLOCKS_H

#include "ffi/blocks.h"

void held_blocks_init(void);

// The first is for a call of malloc or its kin that has returned a block. The second is for an
// observer of edges, and any other function.
void held_blocks_note_allocation(const Edge* edge, Addr start);
void held_blocks_watch_call(Edge* edge);

// A stub's call has ended. Those that are left are remembered, with the lines that got them.
void held_blocks_end_call(const Edge* returned);

// The pointer has gone where the audit may not see it, so its block is not to be judged.
void held_blocks_release(Addr pointer);

// Where the stub got it, or NULL if it is not such a block.
const struct Place* held_block_place(const Block* block);

// In a forked child, what the parent held is its business.
void held_blocks_forget(void);

#endif
