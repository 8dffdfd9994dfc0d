// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/objects.h"

#include "base/per_thread.h"
#include "engine/costs/counters.h"
#include "engine/stacks/thread.h"
#include "ffi/errors.h"
#include "ffi/stubs.h"
#include "heap/inflow.h"
#include "output/process.h"

#include "pub_tool_poolalloc.h"

// A search for nested blocks reads 2,048 words, and two more for each instruction of the stub's
// call, but at most 8,192 from one block. So wrapping a large buffer costs the tool little.
enum { SEARCH_WORDS = 2048, SEARCH_WORDS_PER_INSTRUCTION = 2, MOST_WORDS_PER_BLOCK = 8192 };

typedef struct {
   UInt stub;   // function id, or 0 if the value had no object
   ULong began; // by counters_counted
   Bool is_minor;
   Object* owner; // NULL once all its blocks are freed
} Finaliser;

static PoolAlloc* owners;
static XArray* unsearched;    // Block*
static Finaliser* finalisers; // by thread
static UShort epoch;
static UInt visit;

Bool object_is_counted(const Object* owner)
{
   return owner->epoch == epoch;
}

static void change_size(Object* owner, SizeT from, SizeT to)
{
   owner->bytes += to - from;
   if (to > from)
      inflow_add_c_bytes(to - from);
   if (owner->bytes > owner->peak_bytes && object_is_counted(owner))
      stub_totals(owner->stub)->owned_bytes += owner->bytes - owner->peak_bytes;
   owner->peak_bytes = VG_MAX(owner->peak_bytes, owner->bytes);
}

void object_block_resized(const Block* block, SizeT old_size)
{
   change_size(block->owner, old_size, block->size);
}

Freeing object_freeing(const Block* block)
{
   if (finalisers[thread_running()].stub)
      return FREED_IN_FINALISER;
   return block->is_primary && block->owner->finalisers_to_run > 0 ? FREED_EARLY : FREED_PLAINLY;
}

void object_block_freed(const Block* block)
{
   Object* owner = block->owner;
   const Finaliser* finaliser = &finalisers[thread_running()];
   change_size(owner, block->size, 0);
   if (finaliser->stub) {
      StubTotals* stub = stub_totals(finaliser->stub);
      stub->dead[finaliser->is_minor].bytes += block->size;
      stub->peak_dead_bytes = VG_MAX(stub->peak_dead_bytes, stub->dead[finaliser->is_minor].bytes);
   }
   if (block->is_primary && --owner->n_primary == 0 && object_is_counted(owner))
      stub_totals(owner->stub)->fates[FATE_FREED]++;
   if (--owner->n_blocks > 0)
      return;
   if (finaliser->owner == owner)
      finalisers[thread_running()].owner = NULL;
   else if (owner->is_being_finalised)
      FOR_EACH_THREAD (tid)
         finalisers[tid].owner = finalisers[tid].owner == owner ? NULL : finalisers[tid].owner;
   VG_(freeEltPA)(owners, owner);
}

void object_drop_block(Block* block)
{
   if (!block->is_freed && block->owner)
      object_block_freed(block);
   block_remove(block);
}

void object_adopt(Object* owner, Block* block)
{
   block->owner = owner;
   owner->n_blocks++;
   change_size(owner, 0, block->size);
}

static void search_later(Block* block)
{
   if (block->visit != visit && !block->is_file)
      VG_(addToXA)(unsearched, &block);
   block->visit = visit;
}

// Whether `inner` was added to `outer` later, as a parser adds to its buffers. A block that the
// running stub has made does not count yet, since that stub may be about to wrap it in a value of
// its own.
static Bool has_grown(const Block* outer, const Block* inner)
{
   StubCall open = stub_call_current();
   return block_was_made_in(inner, (StubCall){NULL, outer->call}) &&
          !(open.stub && block_was_made_in(inner, open));
}

// malloc leaves its own old pointers in a new block, so a pointer into the middle of another does
// not count. The exception is 8 bytes in, since a wrapper such as sqlite3_malloc keeps the size in
// the first word and returns what follows.
static void search_block(const Block* block, UWord n_words, const StubCall* call)
{
   for (const Addr* word = (const Addr*)block->start; word < (const Addr*)block->start + n_words;
        word++) {
      Block* inner = block_at(*word);
      if (!inner && call && *word % 16 == sizeof(SizeT))
         inner = block_at(*word - sizeof(SizeT));
      if (inner && !inner->owner &&
          (call ? block_was_made_in(inner, *call) : has_grown(block, inner)))
         object_adopt(block->owner, inner);
      if (inner && inner->owner == block->owner)
         search_later(inner);
   }
}

// Takes only the blocks made in `call`, unless it is NULL.
static void search_nested(const StubCall* call, ULong budget)
{
   for (Word next = 0; next < VG_(sizeXA)(unsearched) && budget > 0; next++) {
      const Block* block = *(Block**)VG_(indexXA)(unsearched, next);
      UWord n_words =
         VG_MIN(VG_MIN((UWord)block->size / sizeof(Addr), MOST_WORDS_PER_BLOCK), budget);
      budget -= n_words;
      if (guest_is_readable(block->start, n_words * sizeof(Addr)))
         search_block(block, n_words, call);
   }
   array_clear(unsearched);
   visit = visit % ((1 << VISIT_BITS) - 1) + 1;
}

void object_adopt_later_blocks(Block* block)
{
   search_later(block);
   search_nested(NULL, block->owner->release == FREED_BY_RUNTIME ? 0 : SEARCH_WORDS);
}

// Nested blocks are sought only once every carrier has claimed its own. Otherwise a pointer left
// over in one new block could take another that has a custom block to itself.
void objects_end_carriers(StubCall call, ULong instructions_in_call)
{
   Bool is_needed = VG_(sizeXA)(unsearched) > 0 && blocks_are_loose_in_call(call);
   search_nested(
      &call, is_needed ? SEARCH_WORDS + SEARCH_WORDS_PER_INSTRUCTION * instructions_in_call : 0);
}

// The C block that one word of a carrier points to, or NULL. caml_alloc_custom does not clear its
// data, and under Valgrind an integer can look like an address. So the exact address of a block
// made in this call always counts. An older block, or a pointer into a new one, counts only in a
// word that the stub has surely written: the first, or one that has changed since the carrier was
// allocated. A number that the stub merely returns, with no block around it, is not enough.
static Block* block_in_word(const Carrier* carrier, UInt index)
{
   Addr pointer = ((const Addr*)carrier->contents.start)[index];
   Bool is_written = index == 0 || (index < carrier->n_stale && pointer != carrier->stale[index]);
   Bool is_wrapped = carrier->contents.end - carrier->contents.start > sizeof(Addr) ||
                     !carrier->is_bare || carrier->stale;
   Block* block = block_at(pointer);
   if (block)
      return block_was_made_in(block, carrier->call) || (is_written && is_wrapped) ? block : NULL;
   return is_written && is_wrapped ? block_made_in_call_at(carrier->call, pointer) : NULL;
}

static Object* new_owner(const Carrier* carrier)
{
   process_become_worker(); // so that it is audited even if it soon calls exec
   Object* owner = VG_(allocEltPA)(owners);
   *owner = (Object){carrier->place,
                     counters_clock(),
                     .stub = carrier->call.stub->id,
                     .epoch = epoch,
                     .release = carrier->release,
                     .elements = carrier->elements,
                     .is_bare = carrier->is_bare};
   StubTotals* stub = stub_totals(owner->stub);
   stub->objects++;
   stub->declared_bytes += carrier->declared_bytes;
   stub->declares_other |= carrier->declaration != DECLARES_BYTES;
   return owner;
}

void object_is_naked(Object* owner)
{
   if (!owner->is_naked && object_is_counted(owner) && stub_control->naked_pointer_rule)
      errors_report((Violation){stub_control->naked_pointer_rule, 0, owner->place});
   owner->is_naked = True;
}

// A block may be handed over bare first, and be given a finaliser later.
static void add_release(Object* owner, const Carrier* carrier, Bool is_new_owner)
{
   if (carrier->release == FREED_BY_FINALISER &&
       (is_new_owner || carrier->declaration != DECLARES_UNKNOWN))
      owner->finalisers_to_run++;
   owner->release = VG_MAX(owner->release, carrier->release);
   owner->is_bare &= carrier->is_bare;
}

Bool objects_add_carrier(const Carrier* carrier)
{
   UWord n_words = VG_MIN((carrier->contents.end - carrier->contents.start) / sizeof(Addr),
                          MOST_WORDS_PER_BLOCK);
   Bool is_new_carrier = carrier->declaration != DECLARES_UNKNOWN;
   Object *owner = NULL, *shared = NULL;
   for (UInt i = 0; i < n_words; i++) {
      Block* block = block_in_word(carrier, i);
      if (block && block->owner && block->is_primary && !shared) {
         shared = block->owner;
         search_later(block);
      }
   }
   for (UInt i = 0; i < n_words; i++) {
      Block* block = block_in_word(carrier, i);
      if (!block || block->owner)
         continue;
      if (!owner)
         owner = shared && !is_new_carrier ? shared : new_owner(carrier);
      object_adopt(owner, block);
      block->is_primary = True;
      owner->n_primary++;
      Addr pointer = ((const Addr*)carrier->contents.start)[i];
      if (pointer != block->start && carrier->release == FREED_BY_FINALISER)
         block_add_alias(block, pointer);
      search_later(block);
   }
   if (owner || shared)
      add_release(owner ? owner : shared, carrier, owner && owner != shared);
   if (owner && carrier->is_naked)
      object_is_naked(owner);
   return owner || shared;
}

// Whatever the object leads to now is what its finaliser should free.
void objects_begin_finaliser(Range contents, Bool is_minor, ULong collection)
{
   Object* owner = NULL;
   contents.end = VG_MIN(contents.end, contents.start + MOST_WORDS_PER_BLOCK * sizeof(Addr));
   for (const Addr* word = (const Addr*)contents.start; word < (const Addr*)contents.end; word++) {
      Block* block = block_at(*word);
      block = block ? block : block_take_alias(*word);
      if (block && block->is_primary && (!owner || block->owner == owner)) {
         owner = block->owner;
         search_later(block);
      }
   }
   if (!owner)
      return;
   owner->finalisers_to_run -= owner->finalisers_to_run > 0;
   owner->was_finalised = owner->release != FREED_BY_HAND;
   search_nested(NULL, owner->release == FREED_BY_RUNTIME ? 0 : SEARCH_WORDS);
   if (!object_is_counted(owner))
      return;
   StubTotals* stub = stub_totals(owner->stub);
   stub->finalised++;
   stub->waited += counters_clock() - owner->born;
   if (stub->dead[is_minor].collection != collection)
      stub->dead[is_minor] = (DeadBatch){collection, 0};
   finalisers[thread_running()] = (Finaliser){owner->stub, counters_counted(), is_minor, owner};
   owner->is_being_finalised = True;
}

void objects_end_finaliser(void)
{
   Finaliser* finaliser = &finalisers[thread_running()];
   if (finaliser->stub)
      stub_totals(finaliser->stub)->finaliser_instructions += counters_counted() - finaliser->began;
   if (finaliser->owner)
      finaliser->owner->is_being_finalised = False;
   *finaliser = (Finaliser){0};
}

void objects_init(void)
{
   owners = VG_(newPA)(sizeof(Object), 1024, VG_(malloc), "gccost.owners", VG_(free));
   unsearched = NEW_ARRAY(Block*);
   finalisers = NEW_PER_THREAD(Finaliser);
   visit = 1;
}

void objects_forget(void)
{
   epoch++;
}
