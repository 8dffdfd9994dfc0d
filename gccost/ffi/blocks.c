// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/blocks.h"

#include "ffi/block_table.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_poolalloc.h"

enum { RECENT_BLOCKS = 256, FREED_BLOCKS_KEPT = 1 << 18 };

typedef struct {
   VgHashNode node;
   UWord value;
} Note;

static VgHashTable* early_freers; // Note: a Place, by address
static VgHashTable* aliases;      // Note: a block's start, by a pointer into it
static BlockTable table;
static PoolAlloc* pool;
static Addr lowest = ~(Addr)0, highest, highest_end;
static UInt n_freed;
static ULong live_bytes, peak_bytes;

static SizeT bytes_in_use(const Block* block)
{
   return block->is_freed || block->is_file ? 0 : block->size;
}

// Made during a stub's call. An entry is checked against the table when it is used.
static struct {
   Addr start;
   UInt call;
} recent[RECENT_BLOCKS];
static UWord n_recent;

void blocks_init(void)
{
   block_table_init(&table);
   early_freers = VG_(HT_construct)("gccost.early_freers");
   aliases = VG_(HT_construct)("gccost.aliases");
   pool = VG_(newPA)(sizeof(Block), 1024, VG_(malloc), "gccost.blocks", VG_(free));
}

Block* block_or_freed_at(Addr start)
{
   return start < lowest || start > highest || start % sizeof(Addr)
             ? NULL
             : *block_table_find(&table, start);
}

Bool blocks_may_contain(Addr address)
{
   return address >= lowest && address <= highest_end;
}

void block_take_out(Block* block)
{
   live_bytes -= bytes_in_use(block);
   block_table_unlink(&table, block_table_find(&table, block->start));
}

void block_remove(Block* block)
{
   n_freed -= block->is_freed;
   block_take_out(block);
   VG_(freeEltPA)(pool, block);
}

void block_put_back(Block* block, Addr start, SizeT size)
{
   block->start = start;
   block->size = size;
   block_table_add(&table, block);
   live_bytes += bytes_in_use(block);
   peak_bytes = VG_MAX(peak_bytes, live_bytes);
   lowest = VG_MIN(lowest, start);
   highest = VG_MAX(highest, start);
   highest_end = VG_MAX(highest_end, start + size);
   StubCall call = stub_call_current();
   if (!block->owner)
      block->call = call.number;
   if (call.stub) {
      recent[n_recent % RECENT_BLOCKS].start = start;
      recent[n_recent++ % RECENT_BLOCKS].call = call.number;
   }
}

void block_mark_as_file(Block* block)
{
   live_bytes -= bytes_in_use(block);
   block->is_file = True;
}

Block* block_add(Addr start, SizeT size, Bool is_file)
{
   Block* block = VG_(allocEltPA)(pool);
   *block = (Block){.is_file = is_file, .reach = LIVE};
   block_put_back(block, start, size);
   return block;
}

// The allocator may never give out the same address again.
static void forget_freed_blocks(void)
{
   for (UWord chain = 0; chain <= table.mask; chain++) {
      for (Block** link = &table.chains[chain]; *link;) {
         Block* block = *link;
         if (block->is_freed) {
            block_table_unlink(&table, link);
            VG_(freeEltPA)(pool, block);
         } else {
            link = &block->next_in_table;
         }
      }
   }
   n_freed = 0;
}

static void set_note(VgHashTable* notes, Addr key, UWord value)
{
   Note* note = VG_(HT_lookup)(notes, key);
   if (!note) {
      note = NEW(Note);
      note->node.key = key;
      VG_(HT_add_node)(notes, note);
   }
   note->value = value;
}

void block_add_alias(const Block* block, Addr pointer)
{
   set_note(aliases, pointer, block->start);
}

Block* block_take_alias(Addr pointer)
{
   Note* note = VG_(HT_remove)(aliases, pointer);
   Block* block = note ? block_at(note->value) : NULL;
   VG_(free)(note);
   return block && pointer - block->start < block->size ? block : NULL;
}

void block_keep_as_freed(Block* block, const struct Place* freer, Freeing freeing)
{
   if (freeing == FREED_EARLY && VG_(HT_count_nodes)(early_freers) < FREED_BLOCKS_KEPT)
      set_note(early_freers, block->start, (UWord)freer);
   Bool may_be_second = freeing == FREED_IN_FINALISER && VG_(HT_count_nodes)(early_freers) > 0;
   const Note* note = may_be_second ? VG_(HT_lookup)(early_freers, block->start) : NULL;
   if (n_freed >= FREED_BLOCKS_KEPT && n_freed > table.count / 2)
      forget_freed_blocks();
   live_bytes -= bytes_in_use(block);
   block->is_freed = True;
   block->first_freer = note ? (const struct Place*)note->value : freer;
   n_freed++;
}

// The call's nth newest block, which may be NULL if it is gone. Returns False after the last.
static Bool find_recent(StubCall call, UWord n, Block** block)
{
   UWord index = (n_recent - 1 - n) % RECENT_BLOCKS;
   if (n >= VG_MIN(n_recent, RECENT_BLOCKS) || (Int)(recent[index].call - call.number) < 0)
      return False;
   *block = recent[index].call == call.number ? block_at(recent[index].start) : NULL;
   return True;
}

Block* block_made_in_call_at(StubCall call, Addr address)
{
   Block* block;
   for (UWord n = 0; address >= lowest && find_recent(call, n, &block); n++)
      if (block && address - block->start < block->size)
         return block;
   return NULL;
}

Bool blocks_are_loose_in_call(StubCall call)
{
   Block* block;
   UWord n = 0;
   for (; find_recent(call, n, &block); n++)
      if (block && !block->owner)
         return True;
   return n == RECENT_BLOCKS;
}

ULong blocks_made(void)
{
   return n_recent;
}

ULong blocks_live_bytes(void)
{
   return live_bytes;
}

ULong blocks_peak_bytes(void)
{
   return peak_bytes;
}

void blocks_zero_peak(void)
{
   peak_bytes = live_bytes;
}

static Int compare_blocks(const void* a, const void* b)
{
   return compare_words((*(Block* const*)a)->start, (*(Block* const*)b)->start);
}

XArray* blocks_sorted(void)
{
   XArray* sorted = NEW_ARRAY(Block*);
   VG_(hintSizeXA)(sorted, table.count - n_freed + 1);
   FOR_EACH_BLOCK (block, &table)
      if (!block->is_freed)
         VG_(addToXA)(sorted, &block);
   VG_(setCmpFnXA)(sorted, compare_blocks);
   VG_(sortXA)(sorted);
   return sorted;
}
