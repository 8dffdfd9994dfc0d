// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/reach.h"

#include "arch/platform.h"
#include "base/core.h"
#include "engine/stacks/thread.h"
#include "ffi/errors.h"
#include "ffi/held_blocks.h"
#include "ffi/kernel_held.h"
#include "ffi/mappings.h"
#include "ffi/objects.h"
#include "ffi/roots.h"
#include "ffi/rules.h"
#include "ffi/stubs.h"
#include "heap/walker.h"

static Block** blocks; // by address
static Word n_blocks;
static Reach stage;
static XArray* unscanned; // Block*
static UWord n_undecided; // blocks that are judged or hold a root, and have not been reached
static ULong thread_local_size;
static XArray* doubtful;     // Block*: these count as live only rather than leaked
static Range allocator_data; // its pointers to the next chunk fall in a block's last word

static const Binary* scanned_binary; // whose variables are being read
static XArray* pieces;               // Piece
static Bool knows_kernel;
static Bool is_unsure; // something seems to have leaked, but the kernel may hold it

// The last stage, which runs only if something would otherwise have leaked. It reads C memory again
// for pointers in disguise, and reads Bigarrays and mapped files, which are large and mostly
// numbers.
static Bool is_thorough;

static Bool is_in_stub; // see reach_search_in_stub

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

static Bool is_judged(const Block* block)
{
   return block->owner || held_block_place(block);
}

static void reach(Block* block)
{
   if (!block || block->reach != UNREACHED)
      return;
   block->reach = stage;
   n_undecided -= is_judged(block);
   VG_(addToXA)(unscanned, &block);
}

static void reach_pieces(UWord word)
{
   Word first, last;
   if (word % VKI_PAGE_SIZE == 0 && word != 0 && VG_(sizeXA)(pieces) > 0 &&
       VG_(lookupXA)(pieces, &(Piece){word}, &first, &last))
      for (; first <= last; first++)
         reach(((const Piece*)VG_(indexXA)(pieces, first))->block);
}

static void visit_pointer(UWord word)
{
   reach(block_containing(word));
   reach_pieces(word);
}

// A pointer may be in a tagged integer, or have a count or a type in its top 16 bits.
ALWAYS_INLINE Block* block_if_tagged(UWord word)
{
   if (word >> 48)
      return block_at(word << 16 >> 16);
   Block* block = word & 1 ? block_at(word >> 1) : NULL;
   return block && block->owner && block->owner->is_bare ? block : NULL;
}

static void visit_word(UWord word)
{
   visit_pointer(word);
   reach(block_if_tagged(word));
}

// What the linker wrote cannot point to a block, though among the 16-bit numbers of a frame table
// some will seem to.
static Bool is_constant(Addr at, UWord word)
{
   return scanned_binary && binary_word_is_initial(scanned_binary, at, word);
}

// Pointers that are not aligned, as from Bytes.set_int64_le or in a packed struct. The number
// 0x407b9, read from one byte earlier, passes for the pointer 0x407b900. Such a reading counts only
// in what may be bytes, and not for a block whose address is wrapped out of managed code's sight.
static void visit_unaligned(Range range, Bool is_bytes)
{
   Addr lowest = blocks[0]->start, span = blocks[n_blocks - 1]->start - lowest;
   for (Addr at = range.start; at + sizeof(UWord) <= range.end; at++) {
      UWord word, offset = at % sizeof(UWord);
      __builtin_memcpy(&word, (const void*)at, sizeof word);
      Block* block = word - lowest <= span && offset != 0 ? block_at(word) : NULL;
      if (block && block->reach == UNREACHED &&
          (word << 8 * offset != 0 || (is_bytes && (!block->owner || block->owner->is_bare))) &&
          !is_constant(at, word))
         reach(block);
      UWord swapped = __builtin_bswap64(word); // as from Bytes.set_int64_be
      block = is_bytes && swapped - lowest <= span ? block_at(swapped) : NULL;
      if (block && (!block->owner || block->owner->is_bare))
         reach(block);
   }
}

static void visit_words(Range range)
{
   if (n_undecided == 0 || n_blocks == 0)
      return;
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end; word++)
      visit_word(*word);
   visit_unaligned(range, True);
}

// Leaves out the running stub's frames, and registers, which come as the tool's own memory.
static void visit_words_outside_stub(Range range)
{
   Range frames = {thread_own_stack().start, stub_calls.innermost->sp};
   if (!range_contains(frames, range.start) && guest_is_readable(range.start, 1))
      visit_words(range);
}

// Among so many numbers, only a block's start counts, or what follows a small header there.
static void visit_numbers(Range range, Bool is_bytes)
{
   enum { LARGEST_HEADER = 32 };
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end;
        word++) {
      Block* block = *word % sizeof(Addr) == 0 ? block_containing(*word) : NULL;
      if (block && *word - block->start <= LARGEST_HEADER)
         reach(block);
      reach(block_if_tagged(*word));
   }
   if (is_bytes)
      visit_unaligned(range, True);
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
   reach_pieces(word);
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
      Block* tagged = is_thorough ? block_if_tagged(*word) : NULL;
      if (tagged && !is_constant((Addr)word, *word))
         reach(tagged);
      reach_pieces(*word);
      Block* block = block_containing(*word);
      if (!block || block->reach != UNREACHED || is_constant((Addr)word, *word))
         continue;
      // The dynamic linker still points to where it once mapped /etc/ld.so.cache.
      if (block->is_mapped && range_contains(allocator_data, (Addr)word))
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
   if (is_thorough)
      visit_unaligned(range, False);
   if (stage == LIVE && n_closings == 0 && stub_control->trace_from_data) {
      Bool trusted = trusts_fields;
      trusts_fields = False; // these words may only look like values
      stub_control->trace_from_data(range);
      trusts_fields = trusted;
   }
}

static void visit_part(Range range, const Object* owner, Elements elements)
{
   if (elements == ELEMENTS_UNKNOWN)
      visit_data(range, owner);
   else
      visit_numbers(range, elements == ELEMENTS_BYTES);
}

// To read a page beyond a file's end would be fatal, and one that is on disk would be slow. What
// the program has written is in memory.
static void visit_resident(Range range, const Object* owner, Elements elements)
{
   UChar is_resident[4096];
   while (range.start < range.end) {
      Addr first = VG_PGROUNDDN(range.start);
      SizeT n = VG_MIN((VG_PGROUNDUP(range.end) - first) / VKI_PAGE_SIZE, sizeof is_resident);
      if (!core_find_resident(first, n, is_resident))
         return;
      for (SizeT i = 0, next; i < n; i = next) {
         for (next = i + 1; next < n && (is_resident[next] & 1) == (is_resident[i] & 1);)
            next++;
         Addr end = VG_MIN(range.end, first + next * VKI_PAGE_SIZE);
         if (is_resident[i] & 1)
            visit_part((Range){range.start, end}, owner, elements);
         range.start = end;
      }
   }
}

// A device's memory is not read, and nor is a file that the program cannot have written to.
static Bool is_written_file(const NSegment* segment)
{
   const HChar* name = VG_(am_get_filename)(segment);
   return segment->hasW &&
          (VKI_S_ISREG(segment->mode) || (name && text_starts_with(name, "/dev/zero")));
}

static void visit_memory(Range range, const Object* owner, Elements elements, Bool may_be_file)
{
   enum { VAST = 1 << 30 }; // and so mostly reserved, and never touched
   for (Addr start = VG_ROUNDUP(range.start, sizeof(Addr)); start < range.end;) {
      const NSegment* segment = VG_(am_find_nsegment)(start);
      Range part = {start, VG_MIN(range.end, segment ? segment->end + 1 : VG_PGROUNDUP(start + 1))};
      start = part.end;
      if (!segment || !guest_is_readable(part.start, part.end - part.start))
         continue;
      Bool is_file = may_be_file && segment->kind == SkFileC;
      if (!is_file && part.end - part.start < VAST)
         visit_part(part, owner, elements);
      else if (!is_file || (is_thorough && is_written_file(segment)))
         visit_resident(part, owner, elements);
   }
}

static void visit_readable(Range range, const Object* owner)
{
   visit_memory(range, owner, ELEMENTS_UNKNOWN, False);
}

static void visit_mapped_root(Range range)
{
   visit_memory(range, NULL, ELEMENTS_UNKNOWN, True);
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
   scanned_binary = binary;
   FOR_EACH (const Range, data, binary->image.data)
      visit_readable((Range){data->start + binary->bias, data->end + binary->bias}, NULL);
   allocator_data = (Range){0};
   scanned_binary = NULL;
   thread_local_size += binary->image.thread_local_size;
}

static void visit_thread_locals(ThreadId tid, const Segment* segment, Bool is_top)
{
   enum { ENTRY = 2 * sizeof(Addr), MOST_MODULES = 1 << 16, SPARE_FOR_DLOPEN = 2048 };
   if (!is_top)
      return;
   Range own = thread_local_memory(thread_pointer(tid), thread_local_size + SPARE_FOR_DLOPEN);
   if (own.start < own.end) // unless the thread has no pointer yet
      visit_readable(own, NULL);
   // Those of a library from dlopen are in a block of their own, listed in glibc's `dtv`. The first
   // thread's is in no block. Its length comes before it.
   Addr dtv = guest_pointer_at(thread_pointer(tid) + THREAD_VECTOR_OFFSET);
   UWord length = VG_MIN(guest_pointer_at(dtv - ENTRY), MOST_MODULES);
   visit_readable((Range){dtv + ENTRY, dtv + (length + 1) * ENTRY}, NULL);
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

// The data of a Bigarray that the runtime will free.
static Bool is_array(const Block* block)
{
   return block->is_primary && block->owner->release == FREED_BY_RUNTIME;
}

static void visit_block(const Block* block)
{
   Addr second = block->start + sizeof(Addr), end = block->start + block->size;
   if (is_array(block) && (!is_thorough || block->owner->elements == ELEMENTS_FLOATS))
      return;
   if (is_array(block) || block->is_mapped) {
      visit_memory((Range){block->start, end}, block->owner,
                   is_array(block) ? block->owner->elements : ELEMENTS_UNKNOWN, block->is_file);
      return;
   }
   Bool skips_second = is_leftover(second, block->second_leftover);
   if (!is_leftover(block->start, block->leftover))
      visit_readable((Range){block->start, VG_MIN(second, end)}, block->owner);
   visit_readable((Range){second + (skips_second ? sizeof(Addr) : 0), end}, block->owner);
   Range first_words = {block->start, VG_MIN(end, second + 2 * sizeof(Addr))};
   if (is_thorough && guest_is_readable(first_words.start, first_words.end - first_words.start))
      visit_unaligned(first_words, False);
}

// Large buffers are not read once nothing depends on them.
static void drain(Root** roots, UInt n_roots)
{
   for (Word next = 0; next < VG_(sizeXA)(unscanned) && n_undecided > 0; next++) {
      const Block* block = *(Block**)VG_(indexXA)(unscanned, next);
      trace_roots_in(block, roots, n_roots);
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
      n_undecided += is_judged(blocks[i]);
      if (blocks[i]->owner)
         blocks[i]->owner->is_in_cycle = False;
   }

   for (UInt i = 0; i < n_roots; i++) {
      roots[i]->is_traced = !block_containing(roots[i]->node.key);
      n_undecided += !roots[i]->is_traced;
   }
}

static void reach_from_c(Root** roots, UInt n_roots)
{
   thread_local_size = 0;
   binaries_visit_loaded(visit_globals);
   mappings_visit_roots(visit_mapped_root);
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

static void reach_thoroughly(Root** roots, UInt n_roots)
{
   reach_doubtful(roots, n_roots);
   if (n_undecided == 0)
      return;
   is_thorough = True;
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->reach == LIVE)
         VG_(addToXA)(unscanned, &blocks[i]);
   reach_from_c(roots, n_roots);
   // A finaliser may yet free what its value leads to. A Bigarray's own frees only the array.
   stage = AWAITING;
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->reach == AWAITING &&
          (!is_array(blocks[i]) || blocks[i]->owner->is_kept_for_finaliser))
         VG_(addToXA)(unscanned, &blocks[i]);
   drain(roots, n_roots);
   reach_doubtful(roots, n_roots);
   is_thorough = False;
   is_unsure = n_undecided > 0 && !knows_kernel;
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
      n_undecided += block->reach == UNREACHED && is_judged(block);
   }
   stage = LIVE;
   knows_kernel = kernel_held_visit(visit_word);
   reach_from_c(NULL, 0);
   stage = AWAITING;
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->reach == AWAITING)
         VG_(addToXA)(unscanned, &blocks[i]);
   drain(NULL, 0);
   reach_thoroughly(NULL, 0);
}

static Bool trace(Root** roots, UInt n_roots)
{
   static const TraceVisitor usual = {visit_words, visit_field, visit_finalisable, defers_root};
   static const TraceVisitor in_stub = {visit_words_outside_stub, visit_field, visit_finalisable,
                                        defers_root, .is_entering_runtime = True};
   stage = LIVE;
   if (!stub_control->trace(is_in_stub ? &in_stub : &usual))
      return False;
   knows_kernel = kernel_held_visit(visit_word);
   reach_from_c(roots, n_roots);

   stage = AWAITING;
   stub_control->trace_finalisable();
   drain(roots, n_roots);
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->is_primary)
         blocks[i]->owner->is_kept_for_finaliser = blocks[i]->reach == AWAITING;
   for (Word i = 0; i < n_blocks; i++)
      if (blocks[i]->owner && blocks[i]->reach == UNREACHED && awaits_finaliser(blocks[i]))
         reach_awaiting(blocks[i], roots, n_roots);

   reach_thoroughly(roots, n_roots);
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
   n_undecided = 0;

   pieces = mappings_pieces();
   is_unsure = False;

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
   VG_(deleteXA)(pieces);
   if (is_unsure)
      stub_listener->give_up(CHECK_LEAKS,
                             "the pointers that epoll holds cannot be read from /proc");
   return is_known && !is_unsure;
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
         errors_count((Violation){&root_leak_rule, lost->detail, root->place}, root->stub, 0);
   }
   return True;
}

Bool reach_search_in_stub(void)
{
   // In blocks searched. One costs the tool about as much as ten of the program's instructions.
   enum { ALLOWANCE = 4000000, INSTRUCTIONS_PER_BLOCK = 500, FOR_VARIABLES = 40000 };
   static ULong effort;
   if (n_closings > 0 || effort > ALLOWANCE + counters_clock() / INSTRUCTIONS_PER_BLOCK)
      return False;
   XArray* sorted = blocks_sorted();
   is_in_stub = True;
   Bool is_known = search(sorted, False);
   is_in_stub = False;
   effort += FOR_VARIABLES + walker.effort + blocks_live_bytes() / 64 + 4 * VG_(sizeXA)(sorted);
   VG_(deleteXA)(sorted);
   return is_known;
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
