// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/c_heap.h"

#include "ffi/objects.h"
#include "heap/graph.h"

static Addr object_at(Addr pointer, ULong* bytes)
{
   const Block* block = block_at(pointer);
   if (!block || !block->is_primary || block->is_file)
      return 0;
   *bytes = block->owner->bytes;
   return (Addr)block->owner;
}

static void visit_blocks(void (*visit)(Range readable))
{
   XArray* blocks = blocks_sorted();
   FOR_EACH (const Block*, block, blocks)
      if (!(*block)->is_file && guest_is_readable((*block)->start, (*block)->size))
         visit((Range){(*block)->start, (*block)->start + (*block)->size});
   VG_(deleteXA)(blocks);
}

void c_heap_init(void)
{
   static const CHeap view = {object_at, blocks_live_bytes, blocks_peak_bytes, visit_blocks};
   c_heap = &view;
}
