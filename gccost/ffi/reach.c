// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/reach.h"

#include "engine/stacks/thread.h"
#include "ffi/errors.h"
#include "ffi/gifts.h"
#include "ffi/kernel_held.h"
#include "ffi/pointers.h"
#include "ffi/roots.h"
#include "ffi/rules.h"
#include "ffi/scan.h"
#include "ffi/search.h"
#include "ffi/stubs.h"
#include "heap/walker.h"

static Bool knows_kernel; // all the pointers that it holds have been read
static Bool is_unsure;    // something seems to have leaked, but the kernel may hold it
static Bool is_in_stub;   // see reach_search_in_stub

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

// Leaves out the running stub's frames, and registers, which come as the tool's own memory.
static void visit_words_outside_stub(Range range)
{
   Range frames = {thread_own_stack().start, stub_calls.innermost->sp};
   if (!range_contains(frames, range.start) && guest_is_readable(range.start, 1))
      pointers_in_words(range);
}

static Bool defers_root(Addr cell)
{
   return stub_roots_include(cell) && search_block_containing(cell);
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
         search.n_undecided--;
         if (probed && (!block->owner || block->owner == probed))
            VG_(addToXA)(probed_roots, &roots[low]);
         stub_control->trace_from_root(roots[low]->node.key);
      }
   }
}

// Large buffers are not read once nothing depends on them.
static void drain(Root** roots, UInt n_roots)
{
   for (Word next = 0; next < VG_(sizeXA)(search.unscanned) && search.n_undecided > 0; next++) {
      const Block* block = *(Block**)VG_(indexXA)(search.unscanned, next);
      trace_roots_in(block, roots, n_roots);
      scan_block(block);
   }
   array_clear(search.unscanned);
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
      const Block* block = search_block_containing(*(const UWord*)at);
      is_cycle |= block && block->owner == probed;
   }
}

// A finaliser never runs if the object's own root keeps its value alive.
static void reach_awaiting(Block* block, Root** roots, UInt n_roots)
{
   probed = block->owner;
   is_cycle = False;
   search_reach(block);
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
   for (Word i = 0; i < search.n_blocks; i++) {
      search.blocks[i]->reach = UNREACHED;
      search.n_undecided += search_judges(search.blocks[i]);
      if (search.blocks[i]->owner)
         search.blocks[i]->owner->is_in_cycle = False;
   }

   for (UInt i = 0; i < n_roots; i++) {
      roots[i]->is_traced = !search_block_containing(roots[i]->node.key);
      search.n_undecided += !roots[i]->is_traced;
   }
}

static void reach_from_c(Root** roots, UInt n_roots)
{
   scan_variables();
   drain(roots, n_roots);
   if (search.is_thorough)
      return; // a gift is never in disguise
   gifts_reach_kept();
   drain(roots, n_roots);
}

static void reach_doubtful(Root** roots, UInt n_roots)
{
   search.stage = LIVE;
   for (Word i = 0; i < VG_(sizeXA)(search.doubtful); i++) {
      search_reach(*(Block**)VG_(indexXA)(search.doubtful, i));
      drain(roots, n_roots);
   }
}

// The last stage, which runs only if something would otherwise have leaked. It reads C memory again
// for pointers in disguise, and reads Bigarrays and mapped files, which are large and mostly
// numbers.
static void reach_thoroughly(Root** roots, UInt n_roots)
{
   reach_doubtful(roots, n_roots);
   if (search.n_undecided == 0)
      return;
   search.is_thorough = True;
   for (Word i = 0; i < search.n_blocks; i++)
      if (search.blocks[i]->reach == LIVE)
         VG_(addToXA)(search.unscanned, &search.blocks[i]);
   reach_from_c(roots, n_roots);
   // A finaliser may yet free what its value leads to. A Bigarray's own frees only the array.
   search.stage = AWAITING;
   for (Word i = 0; i < search.n_blocks; i++)
      if (search.blocks[i]->reach == AWAITING &&
          (!block_is_array(search.blocks[i]) || search.blocks[i]->owner->is_kept_for_finaliser))
         VG_(addToXA)(search.unscanned, &search.blocks[i]);
   drain(roots, n_roots);
   reach_doubtful(roots, n_roots);
   search.is_thorough = False;
   is_unsure = search.n_undecided > 0 && !knows_kernel;
}

// The search while the managed heap is closed. Only the blocks that awaited a finaliser which has
// now run are in question: it may have put them in a pool of C's, or have missed them.
static void revise(void)
{
   for (Word i = 0; i < search.n_blocks; i++) {
      Block* block = search.blocks[i];
      const Object* owner = block->owner;
      if (block->reach == LIVE) {
         VG_(addToXA)(search.unscanned, &block);
      } else if (block->reach == AWAITING &&
                 (!owner || (owner->was_finalised && owner->finalisers_to_run == 0 &&
                             !owner->is_being_finalised && owner->release != FREED_BY_RUNTIME))) {
         block->reach = UNREACHED;
      }
      search.n_undecided += block->reach == UNREACHED && search_judges(block);
   }
   search.stage = LIVE;
   knows_kernel = kernel_held_visit(pointers_in_word);
   reach_from_c(NULL, 0);
   search.stage = AWAITING;
   for (Word i = 0; i < search.n_blocks; i++)
      if (search.blocks[i]->reach == AWAITING)
         VG_(addToXA)(search.unscanned, &search.blocks[i]);
   gifts_reach_awaited();
   drain(NULL, 0);
   reach_thoroughly(NULL, 0);
}

static Bool trace(Root** roots, UInt n_roots)
{
   static const TraceVisitor usual = {pointers_in_words, pointers_in_field, visit_finalisable,
                                      defers_root};
   static const TraceVisitor in_stub = {visit_words_outside_stub, pointers_in_field,
                                        visit_finalisable, defers_root,
                                        .is_entering_runtime = True};
   search.stage = LIVE;
   if (!stub_control->trace(is_in_stub ? &in_stub : &usual))
      return False;
   knows_kernel = kernel_held_visit(pointers_in_word);
   reach_from_c(roots, n_roots);

   search.stage = AWAITING;
   stub_control->trace_finalisable();
   drain(roots, n_roots);
   for (Word i = 0; i < search.n_blocks; i++)
      if (search.blocks[i]->is_primary)
         search.blocks[i]->owner->is_kept_for_finaliser = search.blocks[i]->reach == AWAITING;
   for (Word i = 0; i < search.n_blocks; i++)
      if (search.blocks[i]->owner && search.blocks[i]->reach == UNREACHED &&
          awaits_finaliser(search.blocks[i]))
         reach_awaiting(search.blocks[i], roots, n_roots);
   gifts_reach_awaited();
   drain(roots, n_roots);

   reach_thoroughly(roots, n_roots);
   check_roots(roots, n_roots);

   // A leaked root still holds its value, which is not reported a second time.
   for (UInt i = 0; i < n_roots; i++)
      if (!roots[i]->is_traced)
         stub_control->trace_from_root(roots[i]->node.key);
   drain(roots, 0);

   return True;
}

static Bool run_search(XArray* sorted_blocks, Bool is_at_end)
{
   XArray* sorted_roots = stub_roots_sorted();
   Root** roots = array_begin(sorted_roots);
   UInt n_roots = (UInt)VG_(sizeXA)(sorted_roots);
   search_begin(sorted_blocks);
   search.trusts_fields = is_at_end;
   search.can_trace_heap = n_closings == 0;
   probed_roots = NEW_ARRAY(Root*);
   is_unsure = False;

   Bool is_known = True;
   if (n_closings > 0) {
      revise();
   } else {
      prepare(roots, n_roots);
      if (search.n_undecided > 0)
         is_known = trace(roots, n_roots);
      else
         check_roots(roots, n_roots);
   }
   search_end();
   VG_(deleteXA)(probed_roots);
   VG_(deleteXA)(sorted_roots);
   if (is_unsure)
      stub_listener->give_up(CHECK_LEAKS,
                             "the pointers that epoll holds cannot be read from /proc");
   return is_known && !is_unsure;
}

Bool reach_decide(XArray* sorted_blocks, Bool is_at_end)
{
   if ((n_closings > 0 && !was_traced_at_closing) || !run_search(sorted_blocks, is_at_end))
      return False;
   for (Word i = 0; i < search.n_blocks; i++)
      if (search.blocks[i]->owner)
         search.blocks[i]->owner->fate =
            search.blocks[i]->owner->is_in_cycle ? FATE_LEAKED : FATE_FREED;
   FOR_EACH (const LostRoot, lost, lost_roots) {
      const Root* root = roots_find(lost->cell);
      if (root && root->stub && root->place == lost->place)
         errors_count((Violation){&root_leak_rule, lost->detail, root->place}, root->stub, 0);
   }
   return True;
}

Bool reach_search_in_stub(void)
{
   // Effort is counted in blocks searched. One costs the tool about as much as ten of the program's
   // instructions.
   enum { ALLOWANCE = 4000000, INSTRUCTIONS_PER_BLOCK = 500, FOR_VARIABLES = 40000 };
   static ULong effort;
   if (n_closings > 0 || effort > ALLOWANCE + counters_clock() / INSTRUCTIONS_PER_BLOCK)
      return False;
   XArray* sorted = blocks_sorted();
   is_in_stub = True;
   Bool is_known = run_search(sorted, False);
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
      was_traced_at_closing = run_search(sorted, is_for_good);
      VG_(deleteXA)(sorted);
   }
   n_closings++;
}

void reach_heap_opens(void)
{
   n_closings--;
}
