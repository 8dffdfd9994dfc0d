// SPDX-License-Identifier: GPL-2.0-or-later
// The pointers that glibc's malloc leaves in memory. They are not the program's, and would hide
// its leaks.
//
// A free chunk holds its size, then the pointers `fd` and `bk` to other free chunks, and if it is
// large two more. malloc clears none of them, and may cut a block from several such chunks. A chunk
// starts 16 bytes before its memory, so such a pointer falls in the last word of the block before,
// and would keep that alive.
#ifndef GCCOST_FFI_LEFTOVERS_H
#define GCCOST_FFI_LEFTOVERS_H

#include "base/guest.h"
#include "engine/symbols/binary.h"
#include "ffi/block.h"

// Enough of a word to tell later, nearly always, whether it has been overwritten.
static inline UShort leftover_in(Addr at)
{
   return guest_pointer_at(at) / 16 % (1 << LEFTOVER_BITS);
}

// Whether one of a block's first two words is still as malloc gave it out, and is a link of the
// free list that the block was on.
Bool leftover_is_untouched(Addr at, UShort as_allocated);

// In a search, whether a word further into a block is such a link. It points into `target`.
Bool leftover_is_old_link(Addr at, const Block* target);

// The part of a binary's memory in which malloc's own variables may be.
Range leftovers_among_variables(const Binary* binary);

#endif
