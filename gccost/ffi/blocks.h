// SPDX-License-Identifier: GPL-2.0-or-later
// The live blocks of the C heap, by their first byte.
#ifndef GCCOST_BLOCKS_H
#define GCCOST_BLOCKS_H

#include "base/guest.h"
#include "ffi/block.h"
#include "runtimes/stub_events.h"

void blocks_init(void);

// No other block may start there, not even a freed one.
Block* block_add(Addr start, SizeT size, Bool is_file);

// A file has been mapped into it, so it no longer counts as C memory.
void block_mark_as_file(Block* block);

// The live block or the freed one at `start`, or NULL.
Block* block_or_freed_at(Addr start);

static inline Block* block_at(Addr start)
{
   Block* block = block_or_freed_at(start);
   return block && !block->is_freed ? block : NULL;
}

// A quick test, which is False only if no block has ever been near.
Bool blocks_may_contain(Addr address);

void block_remove(Block* block);

// A `close` stub may free a block and leave the pointer in a custom block whose finaliser is still
// to run: that is freeing it early. malloc may reuse the address before the finaliser frees it
// again, so the error would seem to start at the finaliser. The early freer is remembered, to be
// named instead.
typedef enum { FREED_EARLY, FREED_PLAINLY, FREED_IN_FINALISER } Freeing;
void block_keep_as_freed(Block* block, const struct Place* freer, Freeing freeing);

// A carrier points into the middle of the block. `block_take_alias` then finds it, once.
void block_add_alias(const Block* block, Addr pointer);
Block* block_take_alias(Addr pointer);

// While it is being resized, since another thread may be given its address.
void block_take_out(Block* block);
void block_put_back(Block* block, Addr start, SizeT size);

// Both look only at the last few blocks that the call made: for one that contains `address`, and
// for any that is *loose*, which is to have no owner.
Block* block_made_in_call_at(StubCall call, Addr address);
Bool blocks_are_loose_in_call(StubCall call);

// How many blocks have been made during stubs' calls, so far.
ULong blocks_made(void);

static inline Bool block_was_made_in(const Block* block, StubCall call)
{
   return (Int)(block->call - call.number) >= 0;
}

// Mapped files are left out.
ULong blocks_live_bytes(void);
ULong blocks_peak_bytes(void);
void blocks_zero_peak(void);

// A new array of every live Block*, by address.
XArray* blocks_sorted(void);

// The one of those that contains the address, or NULL.
static inline Block* block_among(Block* const* blocks, Word n_blocks, Addr address)
{
   Word low = 0, high = n_blocks;
   if (high == 0 || address < blocks[0]->start ||
       address > blocks[high - 1]->start + blocks[high - 1]->size)
      return NULL;
   while (high - low > 1) {
      Word middle = low + (high - low) / 2;
      *(blocks[middle]->start <= address ? &low : &high) = middle;
   }
   return address - blocks[low]->start < VG_MAX((SizeT)blocks[low]->size, 1) ? blocks[low] : NULL;
}

#endif
