// SPDX-License-Identifier: GPL-2.0-or-later
// A hash table of blocks in which neighbours in memory are neighbours in the table. Programs mostly
// allocate and free in order of address, and Valgrind's own table then misses the host's cache at
// every step.
#ifndef GCCOST_BLOCK_TABLE_H
#define GCCOST_BLOCK_TABLE_H

#include "ffi/block.h"

typedef struct {
   Block** chains;
   UWord mask, count;
} BlockTable;

void block_table_init(BlockTable* table);
void block_table_add(BlockTable* table, Block* block);

// The higher bits are added so that blocks of whole pages spread out too.
ALWAYS_INLINE Block** block_table_chain(const BlockTable* table, Addr start)
{
   return &table->chains[(start / 16 + (start >> 12) * 29 + (start >> 20) * 0x9e37) & table->mask];
}

// The link that points to the block at `start`, or to NULL if there is none.
ALWAYS_INLINE Block** block_table_find(const BlockTable* table, Addr start)
{
   Block** link = block_table_chain(table, start);
   while (*link && (*link)->start != start)
      link = &(*link)->next_in_table;
   return link;
}

ALWAYS_INLINE void block_table_unlink(BlockTable* table, Block** link)
{
   *link = (*link)->next_in_table;
   table->count--;
}

#define FOR_EACH_BLOCK(block, table)                                                               \
   for (UWord chain = 0; chain <= (table)->mask; chain++)                                          \
      for (Block* block = (table)->chains[chain]; block; block = block->next_in_table)

#endif
