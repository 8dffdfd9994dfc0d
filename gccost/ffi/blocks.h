// SPDX-License-Identifier: GPL-2.0-or-later
// The C heap, as seen by watching the program's own allocator, which is not replaced.
#ifndef GCCOST_BLOCKS_H
#define GCCOST_BLOCKS_H

#include "engine/support.h"

typedef struct Block {
   Addr start;
   SizeT size;
   ULong born; // by counters_clock
   struct Owner* owner;
   struct Block *older, *newer; // among the blocks without an owner
} Block;

// Told only of blocks that have an owner.
typedef struct {
   void (*resized)(const Block* block, SizeT old_size);
   void (*freed)(const Block* block);
} BlockListener;

void blocks_init(const BlockListener* listener);

// The live block that contains `address`, or NULL.
Block* block_containing(Addr address);

void block_set_owner(Block* block, struct Owner* owner);

// Whether a block born at or after `time` is live and has no owner.
Bool blocks_any_unowned_since(ULong time);

#endif
