// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/reach.h"

#include "engine/stacks/thread.h"
#include "ffi/errors.h"
#include "ffi/objects.h"
#include "ffi/roots.h"
#include "ffi/rules.h"
#include "ffi/stubs.h"

static Block** blocks; // by address
static Word n_blocks;
static Reach stage;
static XArray* unscanned; // Block*
static UWord n_undecided; // blocks that have crossed or hold a root, and have not been reached
static ULong thread_local_size;
static XArray* doubtful;     // Block*: these count as live only rather than leaked
static Range allocator_data; // its pointers to the next chunk fall in a block's last word

// A dump may come while a value is being filled, when its fields hold whatever was there before.
static Bool trusts_fields;

// The object whose roots are being traced, and whether they lead back to it.
static const Object* probed;
static XArray* probed_roots; // Root*
static Bool is_cycle;

typedef struct {
   Addr cell;
   const Place* place;
   UInt detail;
} LostRoot;

static XArray* lost_roots; // LostRoot, from the last trace of the managed heap
static UInt n_closings;
static Bool was_traced_at_closing;

static void lose_root(const Root* root, UInt detail)
{
   VG_(addToXA)(lost_roots, &(LostRoot){root->node.key, root->place, detail});
}

static Block* block_containing(Addr address)
{
   if (n_blocks == 0 || address < blocks[0]->start ||
       address > blocks[n_blocks - 1]->start + blocks[n_blocks - 1]->size)
      return NULL;
   Word low = 0, high = n_blocks;
   while (high - low > 1) {
      Word middle = low + (high - low) / 2;
      *(blocks[middle]->start <= address ? &low : &high) = middle;
   }
   return address - blocks[low]->start < VG_MAX((SizeT)blocks[low]->size, 1) ? blocks[low] : NULL;
}

static void reach(Block* block)
{
   if (!block || block->reach != UNREACHED)
      return;
   block->reach = stage;
   n_undecided -= block->owner != NULL;
   VG_(addToXA)(unscanned, &block);
}

static void visit_words(Range range)
{
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end; word++)
      reach(block_containing(*word));
}

static void visit_field(UWord word)
{
   Block* block = block_containing(word);
   if (trusts_fields && block && block->start == word && block->owner && block->owner->is_bare &&
       stage == LIVE)
      object_is_naked(block->owner);
   // An odd word is an integer, unless a stub has disguised a pointer as `p | 1` or as Val_long(p).
   // So it counts only for a block's start, or for a block that is known to have crossed bare.
   if (block &&
       (word % 2 == 0 || word - block->start == 1 || (block->owner && block->owner->is_bare)))
      reach(block);
   if (word & 1)
      reach(block_at(word >> 1));
}

// Whether the word at `at` was left by glibc, rather than stored by the program. A free chunk holds
// its size, then the pointers `fd` and `bk` to other free chunks, and if it is large two more.
// malloc clears none of them, and may cut a block from several such chunks. A chunk starts 16 bytes
// before its memory, so such a pointer falls in the last word of the block before, and would keep
// that alive.
static Bool is_old_link(Addr at, const Block* target)
{
   enum { SMALLEST = 0x20, LARGE = 0x400, FLAGS_BUT_ARENA = 0xb };
   const Block* container = block_containing(at);
   Addr pair = VG_ROUNDDN(at, 16);
   if (!container || pair == container->start ||
       *(const UWord*)at + sizeof(Addr) < target->start + target->size ||
       (guest_pointer_at(pair) | guest_pointer_at(pair + 8)) % 16 != 0)
      return False;
   if (target->owner && target->owner->n_primary == 0)
      return True; // the size may be gone, but nothing else points so to what a finaliser missed
   UWord size = guest_pointer_at(pair - 8), large_size = guest_pointer_at(pair - 24);
   return ((size & FLAGS_BUT_ARENA) == 1 && size >= SMALLEST) ||
          ((large_size & FLAGS_BUT_ARENA) == 1 && large_size >= LARGE);
}

// Under Valgrind the C heap starts near 0x4000000, so ordinary numbers often fall within some
// block. A pointer to a block's first word always counts. So does an aligned one into its first
// KiB, which may be to a member of a struct. One further into another object's block is `doubtful`:
// it is followed last, and so can only save the block from being called leaked.
static void visit_data(Range range, const Object* owner)
{
   enum { USUAL_STRUCTURE = 1024 };
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end;
        word++) {
      Block* block = block_containing(*word);
      if (!block || block->reach != UNREACHED)
         continue;
      UWord offset = *word - block->start;
      Bool is_allocators =
         range_contains(allocator_data, (Addr)word) || is_old_link((Addr)word, block);
      Bool may_be_field = *word % sizeof(Addr) == 0 && !is_allocators;
      if (offset < sizeof(Addr) || (block->owner ? block->owner == owner : !is_allocators) ||
          (may_be_field && offset < USUAL_STRUCTURE))
         reach(block);
      else if (may_be_field)
         VG_(addToXA)(doubtful, &block);
   }
   if (stage == LIVE && n_closings == 0 && stub_control->trace_from_data) {
      Bool trusted = trusts_fields;
      trusts_fields = False; // these words may only look like values
      stub_control->trace_from_data(range);
      trusts_fields = trusted;
   }
}

static void visit_readable(Range range, const Object* owner)
{
   for (Addr start = VG_ROUNDUP(range.start, sizeof(Addr)); start < range.end;) {
      const NSegment* segment = VG_(am_find_nsegment)(start);
      Addr end = VG_MIN(range.end, segment ? segment->end + 1 : VG_PGROUNDUP(start + 1));
      if (guest_is_readable(start, end - start))
         visit_data((Range){start, end}, owner);
      start = end;
   }
}

static Bool defers_root(Addr cell)
{
   return stub_roots_include(cell) && block_containing(cell);
}

static Range allocator_data_in(const Binary* binary)
{
   const HChar* name = binary_base_name(binary);
   const Symbol* arena = binary_find_symbol(binary, "main_arena");
   if (text_starts_with(name, "libc.") || text_starts_with(name, "ld-linux"))
      return (Range){0, ~(Addr)0};
   return arena
             ? (Range){arena->address + binary->bias, arena->address + binary->bias + arena->size}
             : (Range){0};
}

static void visit_globals(const Binary* binary)
{
   allocator_data = allocator_data_in(binary);
   FOR_EACH (const Range, data, binary->image.data)
      visit_readable((Range){data->start + binary->bias, data->end + binary->bias}, NULL);
   allocator_data = (Range){0};
   thread_local_size += binary->image.thread_local_size;
}

static void visit_thread_locals(ThreadId tid, const Segment* segment, Bool is_top)
{
   if (is_top)
      visit_readable(thread_local_memory(thread_pointer(tid), thread_local_size), NULL);
}

// A block that has been reached makes the roots in it count. They are in order of address.
static void trace_roots_in(const Block* block, Root** roots, UInt n_roots)
{
   UInt low = 0;
   for (UInt high = n_roots; low < high;) {
      UInt middle = low + (high - low) / 2;
      if (roots[middle]->node.key < block->start)
         low = middle + 1;
      else
         high = middle;
   }
   for (; low < n_roots && roots[low]->node.key - block->start < block->size; low++) {
      if (!roots[low]->is_traced) {
         roots[low]->is_traced = True;
         n_undecided--;
         if (probed && (!block->owner || block->owner == probed))
            VG_(addToXA)(probed_roots, &roots[low]);
         stub_control->trace_from_root(roots[low]->node.key);
      }
   }
}

// Whether one of a block's first two words is still as malloc gave it out, and is a link of the
// free list that the block was on: `fd` or `bk`, or tcache's `next`, which glibc XORs with its own
// address shifted by 12.
static Bool is_leftover(Addr at, UShort as_allocated)
{
   UWord word;
   return guest_read_word(at, &word) && leftover_in(at) == as_allocated && !block_at(word) &&
          (word % 16 == 0 || (word ^ at >> 12) % 16 == 0);
}

static void visit_block(const Block* block)
{
   Addr second = block->start + sizeof(Addr), end = block->start + block->size;
   Bool skips_second = is_leftover(second, block->second_leftover);
   if (!is_leftover(block->start, block->leftover))
      visit_readable((Range){block->start, VG_MIN(second, end)}, block->owner);
   visit_readable((Range){second + (skips_second ? sizeof(Addr) : 0), end}, block->owner);
}

// Large buffers are not read once nothing depends on them.
static void drain(Root** roots, UInt n_roots)
{
   for (Word next = 0; next < VG_(sizeXA)(unscanned) && n_undecided > 0; next++) {
      const Block* block = *(Block**)VG_(indexXA)(unscanned, next);
      trace_roots_in(block, roots, n_roots);
      if (!block->is_file && !(block->is_primary && block->owner->release == FREED_BY_RUNTIME))
         visit_block(block);
   }
   array_clear(unscanned);
}

static Bool awaits_finaliser(const Block* block)
{
   const Object* owner = block->owner;
   return owner->is_being_finalised || (block->is_primary && (owner->finalisers_to_run > 0 ||
                                                              owner->release == FREED_BY_RUNTIME));
}

static void visit_finalisable(Range contents)
{
   for (Addr at = contents.start; probed && at < contents.end; at += sizeof(Addr)) {
      const Block* block = block_containing(*(const UWord*)at);
      is_cycle |= block && block->owner == probed;
   }
}

// A finaliser never runs if the object's own root keeps its value alive.
static void reach_awaiting(Block* block, Root** roots, UInt n_roots)
{
   probed = block->owner;
   is_cycle = False;
   reach(block);
   drain(roots, n_roots);
   if (is_cycle) {
      block->owner->is_in_cycle = True;
      FOR_EACH (Root*, root, probed_roots)
         lose_root(*root, ROOT_IN_CYCLE);
   }
   array_clear(probed_roots);
   probed = NULL;
}

static void check_roots(Root** roots, UInt n_roots)
{
   for (UInt i = 0; i < n_roots; i++) {
      const Root* root = roots[i];
      const Block* first = root->block ? block_at(root->block) : NULL;
      if (root->block && (!first || first->call != root->block_call))
         lose_root(root, ROOT_IN_FREED_BLOCK);
      else if (!root->is_traced)
         lose_root(root, ROOT_UNREACHABLE);
   }
}

static void prepare(Root** roots, UInt n_roots)
{
   if (!lost_roots)
      lost_roots = NEW_ARRAY(LostRoot);
   array_clear(lost_roots);
   for (Word i = 0; i < n_blocks; i++) {
      blocks[i]->reach = UNREACHED;
      if (blocks[i]->owner) {
         blocks[i]->owner->is_in_cycle = False;
         n_undecided++;
      }
   }

   for (UInt i = 0; i < n_roots; i++) {
      roots[i]->is_traced = !block_containing(roots[i]->node.key);
      n_undecided += !roots[i]->is_traced;
   }
}

static void reach_from_c(Root** roots, UInt n_roots)
{
   binaries_visit_loaded(visit_globals);
   threads_visit_segments(visit_thread_locals);
   drain(roots, n_roots);
}

static void reach_doubtful(Root** roots, UInt n_roots)
{
   stage = LIVE;
   for (Word i = 0; i < VG_(sizeXA)(doubtful); i++) {
      reach(*(Block**)VG_(indexXA)(doubtful, i));
      drain(roots, n_roots);
   }
}

// Only the blocks that awaited a finaliser which has now run are in question: it may have put them
// in a pool of C's, or have missed them.
static void revise(void)
{
   for (Word i = 0; i < n_blocks; i++) {
      Block* block = blocks[i];
      const Object* owner = block->owner;
      if (block->reach == LIVE) {
         VG_(addToXA)(unscanned, &block);
      } else if (block->reach == AWAITING &&
                 (!owner || (owner->was_finalised && owner->finalisers_to_run == 0 &&
                             !owner->is_being_finalised && owner->release != FREED_BY_RUNTIME))) {
         block->reach = UNREACHED;
      }
      n_undecided += owner && block->reach == UNREACHED;
   }
   stage = LIVE;
   reach_from_c(NULL, 0);
   stage = AWAITING;
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->reach == AWAITING)
         VG_(addToXA)(unscanned, &blocks[i]);
   drain(NULL, 0);
   reach_doubtful(NULL, 0);
}

static Bool trace(Root** roots, UInt n_roots)
{
   static const TraceVisitor visitor = {visit_words, visit_field, visit_finalisable, defers_root};
   stage = LIVE;
   if (!stub_control->trace(&visitor))
      return False;
   reach_from_c(roots, n_roots);

   stage = AWAITING;
   stub_control->trace_finalisable();
   drain(roots, n_roots);
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->owner && blocks[i]->reach == UNREACHED && awaits_finaliser(blocks[i]))
         reach_awaiting(blocks[i], roots, n_roots);

   reach_doubtful(roots, n_roots);
   check_roots(roots, n_roots);

   // A leaked root still holds its value, which is not reported a second time.
   for (UInt i = 0; i < n_roots; i++)
      if (!roots[i]->is_traced)
         stub_control->trace_from_root(roots[i]->node.key);
   drain(roots, 0);

   return True;
}

static Bool search(XArray* sorted_blocks, Bool is_at_end)
{
   XArray* sorted_roots = stub_roots_sorted();
   Root** roots = array_begin(sorted_roots);
   UInt n_roots = (UInt)VG_(sizeXA)(sorted_roots);
   trusts_fields = is_at_end;
   blocks = array_begin(sorted_blocks);
   n_blocks = VG_(sizeXA)(sorted_blocks);
   unscanned = NEW_ARRAY(Block*);
   doubtful = NEW_ARRAY(Block*);
   probed_roots = NEW_ARRAY(Root*);
   n_undecided = thread_local_size = 0;

   Bool is_known = True;
   if (n_closings > 0) {
      revise();
   } else {
      prepare(roots, n_roots);
      if (n_undecided > 0)
         is_known = trace(roots, n_roots);
      else
         check_roots(roots, n_roots);
   }
   VG_(deleteXA)(unscanned);
   VG_(deleteXA)(doubtful);
   VG_(deleteXA)(probed_roots);
   VG_(deleteXA)(sorted_roots);
   return is_known;
}

Bool reach_decide(XArray* sorted_blocks, Bool is_at_end)
{
   if ((n_closings > 0 && !was_traced_at_closing) || !search(sorted_blocks, is_at_end))
      return False;
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->owner)
         blocks[i]->owner->fate = blocks[i]->owner->is_in_cycle ? FATE_LEAKED : FATE_FREED;
   FOR_EACH (const LostRoot, lost, lost_roots) {
      const Root* root = roots_find(lost->cell);
      if (root && root->stub && root->place == lost->place)
         errors_count(&root_leak_rule, lost->detail, root->place, root->stub, 0);
   }
   return True;
}

void reach_heap_closes(Bool is_for_good)
{
   if (n_closings == 0 && stub_control->sees_heap) {
      stub_control->flush();
      XArray* sorted = blocks_sorted();
      was_traced_at_closing = search(sorted, is_for_good);
      VG_(deleteXA)(sorted);
   }
   n_closings++;
}

void reach_heap_opens(void)
{
   n_closings--;
}
