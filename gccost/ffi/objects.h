// SPDX-License-Identifier: GPL-2.0-or-later
// An object is a managed value with the C blocks that it owns: those that it points to, which are
// primary, and those that they lead to. It counts as freed once its primary blocks are, unless one
// of the others turns out to have leaked.
#ifndef GCCOST_OBJECTS_H
#define GCCOST_OBJECTS_H

#include "ffi/blocks.h"

typedef struct Object {
   const struct Place* place;
   ULong born; // by counters_clock
   ULong bytes, peak_bytes;
   UInt stub; // function id
   UInt n_blocks, n_primary;
   UInt finalisers_to_run;
   UShort epoch; // an object that a forked child has inherited is in none of its totals
   Release release : 2;
   Elements elements : 2;
   Bool is_bare : 1, is_naked : 1, was_finalised : 1;
   Bool is_being_finalised : 1;
   Bool is_kept_for_finaliser : 1; // only a value with a finaliser in managed code leads to it
   Bool is_in_cycle : 1;           // its own root keeps it alive
   UChar fate : 3;                 // a Fate, as last decided (fates.h)
} Object;

// Whether the block is the data of a Bigarray that the runtime will free.
static inline Bool block_is_array(const Block* block)
{
   return block->is_primary && block->owner->release == FREED_BY_RUNTIME;
}

void objects_init(void);
void objects_forget(void);

Bool object_is_counted(const Object* owner);

// These four are as in StubListener.
Bool objects_add_carrier(const Carrier* carrier);
void objects_end_carriers(StubCall call, ULong instructions_in_call);
void objects_begin_finaliser(Range contents, Bool is_minor, ULong collection);
void objects_end_finaliser(void);

// A pointer that nothing wraps has been found in a managed value.
void object_is_naked(Object* owner);

// Forgets a block that is gone. Unlike one that was freed, it is not kept to catch a second free.
void object_drop_block(Block* block);

// Gives the owner of a primary block those that later calls have hung on it.
void object_adopt_later_blocks(Block* block);

// The block has an owner.
Freeing object_freeing(const Block* block);
void object_block_freed(const Block* block);
void object_block_resized(const Block* block, SizeT old_size);

// Gives the owner a block that it turns out to lead to.
void object_adopt(Object* owner, Block* block);

#endif
