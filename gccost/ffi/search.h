// SPDX-License-Identifier: GPL-2.0-or-later
// The state of one search of the C heap. reach.c takes it through its stages, scan.c chooses the
// memory to read, and pointers.c the words there that count.
#ifndef GCCOST_FFI_SEARCH_H
#define GCCOST_FFI_SEARCH_H

#include "ffi/held_blocks.h"

typedef struct {
   Block** blocks; // by address
   Word n_blocks;
   XArray* pieces; // Piece (mappings.h)

   Reach stage;         // what a block becomes if it is reached now
   Bool is_thorough;    // pointers in disguise count, and memory that is mostly numbers is read
   Bool can_trace_heap; // the managed one
   // A dump may come while a value is being filled, when its fields hold whatever was there before.
   Bool trusts_fields;

   XArray* unscanned; // Block*
   XArray* doubtful;  // Block*: these count as live only rather than leaked
   UWord n_undecided; // judged blocks, and roots within blocks, that have not been reached
} Search;

extern Search search;

// Takes an array of Block* by address. The blocks can still be read after the end.
void search_begin(XArray* sorted_blocks);
void search_end(void);

// Whether it would have leaked, if nothing reached it.
static inline Bool search_judges(const Block* block)
{
   return block->owner || held_block_place(block);
}

// `block` may be NULL.
static inline void search_reach(Block* block)
{
   if (!block || block->reach != UNREACHED)
      return;
   block->reach = search.stage;
   search.n_undecided -= search_judges(block);
   VG_(addToXA)(search.unscanned, &block);
}

static inline Block* search_block_containing(Addr address)
{
   return block_among(search.blocks, search.n_blocks, address);
}

#endif
