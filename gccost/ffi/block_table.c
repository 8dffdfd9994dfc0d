// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/block_table.h"

static BlockTable empty_table(UWord n_chains)
{
   return (BlockTable){VG_(calloc)("gccost.blocks", n_chains, sizeof(Block*)), n_chains - 1};
}

void block_table_init(BlockTable* table)
{
   *table = empty_table(1 << 14);
}

static NOINLINE void grow(BlockTable* table)
{
   BlockTable old = *table;
   *table = empty_table(2 * (old.mask + 1));
   for (UWord chain = 0; chain <= old.mask; chain++) {
      for (Block *block = old.chains[chain], *next; block; block = next) {
         next = block->next_in_table;
         block_table_add(table, block);
      }
   }
   VG_(free)(old.chains);
}

// Blocks are rarely as close as 16 bytes, so a table that is full to the brim has long chains.
void block_table_add(BlockTable* table, Block* block)
{
   if (UNLIKELY(table->count > table->mask / 2))
      grow(table);
   Block** chain = block_table_chain(table, block->start);
   block->next_in_table = *chain;
   *chain = block;
   table->count++;
}
