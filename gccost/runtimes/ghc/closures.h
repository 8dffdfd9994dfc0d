// SPDX-License-Identifier: GPL-2.0-or-later
// GHC's heap objects, by ClosureTypes.h, InfoTables.h and Block.h of versions 9.0 to 9.10.
//
// An object's first word is the address of its code, just before which is its *info table*. Once
// the collector has copied it, that word is the copy's address plus 1.
#ifndef GCCOST_GHC_CLOSURES_H
#define GCCOST_GHC_CLOSURES_H

#include "base/guest.h"
#include "engine/symbols/binary.h"
#include "heap/traits.h"

// NULL if the binary's objects are as expected, and otherwise the reason.
const HChar* ghc_why_layout_is_unknown(const Binary* runtime);

typedef struct {
   BlockKind kind;
   UInt words;      // 0 if only the object itself can tell
   Bool is_partial; // an application, whose size is computed as it is allocated
} ClosureType;

// Returns False unless a heap object could begin with this word.
Bool ghc_closure_type(const Binary* binary, Addr info, ClosureType* type);

// A new string, such as "Just", or NULL.
HChar* ghc_constructor_name(Addr info);

// Of an array or an application; 0 for anything else.
UWord ghc_variable_words(Addr object);

// Whether the collector has nothing to read in it.
Bool ghc_is_opaque(Addr object);

// Describes 4 KiB of the heap, or the first 4 KiB of a large object.
typedef struct {
   Addr start, free, link, back, generation;
   UShort generation_number, destination, node, flags;
} BlockDescriptor;

enum { IS_EVACUATED = 1, IS_LARGE = 2 };

// Each MiB begins with the descriptors of its blocks. NULL if there is none for the address.
ALWAYS_INLINE const BlockDescriptor* ghc_block_of(GuestWindow* window, Addr object)
{
   Addr megablock = object & ~0xfffffUL;
   const BlockDescriptor* block = (const BlockDescriptor*)(megablock | (object & 0xff000) >> 6);
   return guest_window_covers(window, megablock, 1 << 20) && block->start == (object & ~0xfffUL)
             ? block
             : NULL;
}

#endif
