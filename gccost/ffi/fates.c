// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/fates.h"

#include "engine/costs/counters.h"
#include "ffi/errors.h"
#include "ffi/held_blocks.h"
#include "ffi/objects.h"
#include "ffi/reach.h"
#include "ffi/rules.h"
#include "ffi/stubs.h"

static Block** blocks; // by address
static Word n_blocks;

// An unreachable block belongs to the leaked object that leads to it.
static void adopt_lost_blocks(void)
{
   enum { MOST_WORDS_READ = 1 << 16 }; // of one block
   XArray* unscanned = NEW_ARRAY(Block*);
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->owner && blocks[i]->reach == UNREACHED)
         VG_(addToXA)(unscanned, &blocks[i]);
   for (Word next = 0; next < VG_(sizeXA)(unscanned); next++) {
      const Block* block = *(Block**)VG_(indexXA)(unscanned, next);
      SizeT size =
         block->is_file || !guest_is_readable(block->start, block->size) ? 0 : block->size;
      for (SizeT i = 0; i < VG_MIN(size / sizeof(Addr), MOST_WORDS_READ); i++) {
         Block* inner = block_at(((const Addr*)block->start)[i]);
         if (inner && !inner->owner && inner->reach == UNREACHED) {
            object_adopt(block->owner, inner);
            VG_(addToXA)(unscanned, &inner);
         }
      }
   }
   VG_(deleteXA)(unscanned);
}

static UInt detail_of_leak(const Object* owner)
{
   if (owner->was_finalised)
      return LEAK_FINALISER_MISSES;
   if (owner->n_primary == 0)
      return LEAK_OUTER_FREED;
   return owner->is_bare ? LEAK_BARE_POINTER : LEAK_NO_FINALISER;
}

static void report_leaks(void)
{
   for (Word i = 0; i < n_blocks; i++) {
      const Block* block = blocks[i];
      Object* owner = block->owner;
      const Place* lost = block->reach == UNREACHED ? held_block_place(block) : NULL;
      if (lost)
         errors_count((Violation){&leak_rule, LEAK_LOST, lost}, lost->function, block->size);
      if (!owner)
         continue;
      if (block->reach == UNREACHED)
         owner->fate = FATE_LEAKED;
      else if (block->is_primary && owner->fate != FATE_LEAKED && owner->fate != FATE_LIVE)
         owner->fate = block->reach == LIVE ? FATE_LIVE : FATE_AWAITING_GC;
      if (block->reach == UNREACHED && object_is_counted(owner))
         errors_count((Violation){&leak_rule, detail_of_leak(owner), owner->place},
                      function_with_id(owner->stub), block->size);
   }
}

// As in `conn->buffer = malloc(n)`, in a later call than the one that made `conn`.
static void adopt_later_blocks(void)
{
   Bool is_any_loose = False;
   for (Word i = 0; i < n_blocks; i++)
      is_any_loose |= !blocks[i]->owner && blocks[i]->call > 0;
   for (Word i = 0; i < n_blocks && is_any_loose; i++)
      if (blocks[i]->is_primary && blocks[i]->reach != UNREACHED)
         object_adopt_later_blocks(blocks[i]);
}

static void count_fates(XArray* stubs)
{
   XArray* by_function = NEW_ARRAY(StubTotals*);
   FOR_EACH (StubTotals, stub, stubs) {
      *ARRAY_SLOT(StubTotals*, by_function, stub->function->id) = stub;
      stub->owned_bytes = stub_totals(stub->function->id)->owned_bytes;
   }
   for (Word i = 0; i < n_blocks; i++) {
      Object* owner = blocks[i]->owner;
      StubTotals* stub = owner && object_is_counted(owner)
                            ? *ARRAY_SLOT(StubTotals*, by_function, owner->stub)
                            : NULL;
      if (!stub || owner->fate == FATE_FREED)
         continue;
      stub->fates[owner->fate]++;
      stub->fates[FATE_FREED] -= owner->n_primary == 0;
      if (owner->fate == FATE_AWAITING_GC) {
         stub->awaiting_bytes += owner->bytes;
         stub->awaiting_age += counters_clock() - owner->born;
      }
      owner->fate = FATE_FREED; // so that it is counted once
   }
   VG_(deleteXA)(by_function);
}

Bool fates_decide(XArray* stubs, Bool is_at_end)
{
   XArray* sorted = blocks_sorted();
   blocks = array_begin(sorted);
   n_blocks = VG_(sizeXA)(sorted);
   errors_zero(&leak_rule);
   errors_zero(&root_leak_rule);
   Bool is_known = reach_decide(sorted, is_at_end);
   if (is_known) {
      adopt_lost_blocks();
      report_leaks();
      if (is_at_end)
         adopt_later_blocks();
      count_fates(stubs);
   }
   VG_(deleteXA)(sorted);
   return is_known;
}
