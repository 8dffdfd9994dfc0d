// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/stubs.h"

#include "ffi/blocks.h"
#include "runtimes/events.h"

#include "pub_tool_poolalloc.h"

typedef struct Owner {
   UInt stub;  // function id
   UInt epoch; // an object from before the last zeroing is in no totals
   ULong call_began;
   UWord n_blocks;
   ULong bytes, peak_bytes;
} Owner;

static XArray* totals;    // StubTotals, by function id
static XArray* edges;     // const Edge*: every call to a stub
static XArray* unscanned; // Block*
static PoolAlloc* owners;
static UInt epoch;

static StubTotals* totals_of(UInt function_id)
{
   return ARRAY_SLOT(StubTotals, totals, function_id);
}

static void change_size(Owner* owner, SizeT from, SizeT to)
{
   owner->bytes += to - from;
   if (owner->bytes > owner->peak_bytes && owner->epoch == epoch)
      totals_of(owner->stub)->owned_bytes += owner->bytes - owner->peak_bytes;
   owner->peak_bytes = VG_MAX(owner->peak_bytes, owner->bytes);
}

static void on_resized(const Block* block, SizeT old_size)
{
   change_size(block->owner, old_size, block->size);
}

static void on_freed(const Block* block)
{
   Owner* owner = block->owner;
   change_size(owner, block->size, 0);
   if (--owner->n_blocks > 0)
      return;
   totals_of(owner->stub)->freed += owner->epoch == epoch;
   VG_(freeEltPA)(owners, owner);
}

// Heap addresses under Valgrind are small enough for integers to resemble them, and a new block
// holds the allocator's old pointers. So a pointer needs two of these three to count: it is in the
// carrier itself, it is to the block's first byte, and the block was made during this call.
static void claim_blocks(Owner* owner, Range words, Bool is_carrier)
{
   for (Addr at = VG_ROUNDUP(words.start, sizeof(Addr)); at + sizeof(Addr) <= words.end;
        at += sizeof(Addr)) {
      Addr pointer = *(const Addr*)at;
      Block* block = block_containing(pointer);
      if (!block || block->owner ||
          is_carrier + (pointer == block->start) + (block->born >= owner->call_began) < 2)
         continue;
      block_set_owner(block, owner);
      owner->n_blocks++;
      change_size(owner, 0, block->size);
      VG_(addToXA)(unscanned, &block);
   }
}

// Nested blocks come last, so that a stale pointer cannot take a block from its own carrier.
static void on_carriers_end(void)
{
   while (VG_(sizeXA)(unscanned) > 0) {
      const Block* block = *(Block**)array_last(unscanned);
      VG_(dropTailXA)(unscanned, 1);
      if (blocks_any_unowned_since(block->owner->call_began) &&
          guest_is_readable(block->start, block->size))
         claim_blocks(block->owner, (Range){block->start, block->start + block->size}, False);
   }
}

static Bool on_carrier(const Carrier* carrier)
{
   Owner* owner = VG_(allocEltPA)(owners);
   *owner = (Owner){.stub = carrier->stub->id, .epoch = epoch, .call_began = carrier->call_began};
   claim_blocks(owner, carrier->contents, True);
   if (owner->n_blocks == 0) {
      VG_(freeEltPA)(owners, owner);
      return False;
   }
   StubTotals* stub = totals_of(owner->stub);
   stub->objects++;
   stub->declared_bytes += carrier->declared_bytes;
   stub->declares_ratio |= carrier->declares_ratio;
   return True;
}

static void on_stub_edge(const Edge* edge)
{
   VG_(addToXA)(edges, &edge);
}

// Nothing is watched until there is a runtime to hand blocks to.
static void begin(void)
{
   static const BlockListener listener = {on_resized, on_freed};
   totals = NEW_ARRAY(StubTotals);
   edges = NEW_ARRAY(const Edge*);
   unscanned = NEW_ARRAY(Block*);
   owners = VG_(newPA)(sizeof(Owner), 1024, VG_(malloc), "gccost.owners", VG_(free));
   blocks_init(&listener);
}

void stubs_init(void)
{
   static const ForeignListener listener = {begin, on_stub_edge, on_carrier, on_carriers_end};
   foreign_listener = &listener;
}

XArray* stubs_totals(void)
{
   if (!totals)
      return NULL;
   foreign_flush();
   FOR_EACH (StubTotals, stub, totals)
      stub->calls = 0;
   FOR_EACH (const Edge*, edge, edges) {
      StubTotals* stub = totals_of((*edge)->callee->id);
      stub->function = (*edge)->callee;
      stub->calls += (*edge)->calls;
   }
   XArray* used = NEW_ARRAY(StubTotals);
   FOR_EACH (const StubTotals, stub, totals)
      if (stub->calls > 0 || stub->objects > 0)
         VG_(addToXA)(used, stub);
   return used;
}

void stubs_zero(void)
{
   if (!totals)
      return;
   foreign_flush();
   array_clear(totals);
   epoch++;
}
