// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/runtime_blocks.h"

#include "base/guest.h"
#include "ffi/block_table.h"
#include "runtimes/stub_events.h"
#include "runtimes/stub_watch.h"

#include "pub_tool_poolalloc.h"

static BlockTable table;
static PoolAlloc* pool;

void runtime_blocks_init(void)
{
   block_table_init(&table);
   pool = VG_(newPA)(sizeof(Block), 1024, VG_(malloc), "gccost.runtime_blocks", VG_(free));
}

// A large block is a buffer or a stack, with any fields at its ends.
static void change_marks(const Block* block, void (*change)(Range range, UChar marks))
{
   enum { FIELDS = 1024 };
   Addr end = block->start + block->size, head_end = VG_MIN(end, block->start + FIELDS);
   change((Range){block->start, head_end}, WATCH_RUNTIME_BLOCK);
   if (head_end < end)
      change((Range){VG_MAX(head_end, end - FIELDS), end}, WATCH_RUNTIME_BLOCK);
}

void runtime_block_add(Addr start, SizeT size)
{
   runtime_block_remove(start); // it may have been freed by means that are not watched
   Block* block = VG_(allocEltPA)(pool);
   *block = (Block){.start = start, .size = size};
   block_table_add(&table, block);
   change_marks(block, stub_watch_add);
}

void runtime_block_remove(Addr start)
{
   Block **link = block_table_find(&table, start), *block = *link;
   if (!block)
      return;
   change_marks(block, stub_watch_remove);
   block_table_unlink(&table, link);
   VG_(freeEltPA)(pool, block);
}

// The heap's blocks have headers and padding at their ends, so it is the middle that tells.
UWord runtime_blocks_visit(void (*visit)(UWord word))
{
   UWord n_visited = 0;
   FOR_EACH_BLOCK (block, &table) {
      if (stub_control->is_in_heap(block->start + block->size / 2) ||
          !guest_is_readable(block->start, block->size))
         continue;
      UWord n_words = (UWord)block->size / sizeof(UWord);
      for (UWord i = 0; i < n_words; i++)
         visit(((const UWord*)block->start)[i]);
      n_visited += n_words;
   }
   return n_visited;
}
