// SPDX-License-Identifier: GPL-2.0-or-later
// One block of the C heap.
#ifndef GCCOST_FFI_BLOCK_H
#define GCCOST_FFI_BLOCK_H

#include "base/support.h"

enum { LEFTOVER_BITS = 11, VISIT_BITS = 32 - LEFTOVER_BITS };

typedef enum { UNREACHED, AWAITING, LIVE } Reach;

typedef struct Block {
   struct Block* next_in_table;
   Addr start;
   SizeT size : 47;
   Bool is_primary : 1; // a carrier points to it, rather than to a block that holds it
   Bool is_mapped : 1;  // mappings.c keeps it
   Bool is_file : 1;    // mapped from one, so only pages in memory are safe to read
   Bool is_freed : 1;   // kept only to catch a second free
   UChar reach : 2;     // a Reach, as last found (reach.h); LIVE if it is newer
   UShort first_leftover : LEFTOVER_BITS; // see leftovers.h
   UInt call;               // the number of the stub's call that made it, or of the last before it
   UInt visit : VISIT_BITS; // the last search for nested blocks that met it (objects.c)
   UInt second_leftover : LEFTOVER_BITS;
   union {
      struct Object* owner;            // NULL until it crosses
      const struct Place* first_freer; // once it is freed
   };
} Block;

#endif
