// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/use_after_free.h"

#include "ffi/errors.h"
#include "ffi/objects.h"
#include "ffi/reach.h"
#include "ffi/rules.h"
#include "runtimes/stub_watch.h"

enum { WATCHED_BYTES = 1 << 14 }; // at the start of each block
enum { MOST_POINTERS = 8, MOST_SEARCHES = 8 };

// stub_watch is indexed by an address's low bits, so distant pages share their marks, as those of
// two threads' arenas may. Each entry here is the page that such marks of freed blocks belong to,
// or 0. A large allocation then has only the marked pages to clear.
enum { N_PAGES = N_GRANULES / (SMALLEST_PAGE / GRANULE) };
static Addr marked_pages[N_PAGES];

// A block whose owner the running stub has not registered, although it has called something that
// may collect.
typedef struct {
   Range watched;
   UInt call;
   const Edge* may_collect;
   Bool is_unreachable;
} Unheld;

// Whether the owner can be reached takes a search of both heaps to tell. So that is done in a
// stub's first call, and then only if it has been seen to use such a block.
typedef struct {
   UInt searches, call;
   Bool uses_block;
} Suspicion;

static XArray* unheld;     // Unheld
static XArray* suspicions; // Suspicion, by function id

void use_after_free_init(void)
{
   unheld = NEW_ARRAY(Unheld);
   suspicions = NEW_ARRAY(Suspicion);
}

static Range watched_part(const Block* block)
{
   return (Range){block->start, block->start + VG_MIN((SizeT)block->size, WATCHED_BYTES)};
}

static Addr* marked_page(Addr address)
{
   return &marked_pages[address / SMALLEST_PAGE % N_PAGES];
}

void use_after_free_watch(const Block* block)
{
   Range part = watched_part(block);
   if (part.start == part.end || part.start % GRANULE != 0)
      return;
   for (Addr page = VG_ROUNDDN(part.start, SMALLEST_PAGE); page < part.end; page += SMALLEST_PAGE) {
      if (*marked_page(page) && *marked_page(page) != page)
         stub_watch_remove((Range){page, page + SMALLEST_PAGE}, WATCH_FREED | WATCH_FREED_START);
      *marked_page(page) = page;
   }
   stub_watch_add(part, WATCH_FREED);
   *stub_watch_at(part.start) |= WATCH_FREED_START;
}

// With its start, the rest of a freed block is forgotten too.
void use_after_free_forget(Range memory)
{
   if (memory.end - memory.start > (SizeT)N_PAGES * SMALLEST_PAGE) {
      for (UInt i = 0; i < N_PAGES; i++)
         if (marked_pages[i] + SMALLEST_PAGE > memory.start && marked_pages[i] < memory.end)
            use_after_free_forget((Range){marked_pages[i], marked_pages[i] + SMALLEST_PAGE});
      return;
   }
   for (Addr at = memory.start, next; at < memory.end; at = next) {
      next = VG_ROUNDUP(at + 1, SMALLEST_PAGE);
      if (*marked_page(at) == VG_ROUNDDN(at, SMALLEST_PAGE))
         stub_watch_remove((Range){at, VG_MIN(next, memory.end)}, WATCH_FREED | WATCH_FREED_START);
   }
}

static const Block* freed_block_at(Addr address)
{
   if (*marked_page(address) != VG_ROUNDDN(address, SMALLEST_PAGE))
      return NULL;
   Addr start = VG_ROUNDDN(address, GRANULE);
   while ((*stub_watch_at(start) & (WATCH_FREED | WATCH_FREED_START)) == WATCH_FREED &&
          address - start < WATCHED_BYTES)
      start -= GRANULE;
   const Block* block = *stub_watch_at(start) & WATCH_FREED ? block_or_freed_at(start) : NULL;
   return block && block->is_freed && address - start < block->size ? block : NULL;
}

static Suspicion* suspicion(void)
{
   return ARRAY_SLOT(Suspicion, suspicions, stub_call_current().stub->id);
}

void use_after_free_note_access(Addr address, Bool is_write, const Instruction* instruction)
{
   const Block* freed = freed_block_at(address);
   if (freed) {
      errors_report((Violation){&use_after_free_rule, is_write ? FREED_WRITES : FREED_READS,
                                place_now(NULL, instruction), freed->first_freer});
      return;
   }
   FOR_EACH (const Unheld, each, unheld) {
      if (each->call != stub_call_current().number || !range_contains(each->watched, address))
         continue;
      suspicion()->uses_block = True;
      if (each->is_unreachable)
         errors_report((Violation){&use_after_free_rule, FREED_IF_COLLECTED,
                                   place_now(NULL, instruction), place_of_call(each->may_collect)});
      stub_watch_remove(each->watched, WATCH_UNHELD); // once in a call is enough
   }
}

// Several values may share a block, and count their references to it.
static Bool is_freed_by_one_finaliser(const Block* block)
{
   return block->is_primary &&
          (block->owner->release == FREED_BY_RUNTIME || block->owner->finalisers_to_run == 1);
}

// Returns whether each block's `reach` is now known.
static Bool search_once_in_call(void)
{
   Suspicion* so_far = suspicion();
   if (so_far->call == stub_call_current().number)
      return True;
   if (so_far->searches >= (so_far->uses_block ? MOST_SEARCHES : 1))
      return False;
   so_far->searches++;
   if (!reach_search_in_stub())
      return False;
   suspicion()->call = stub_call_current().number;
   return True;
}

Bool use_after_free_note_unheld(Range contents, const Edge* may_collect)
{
   Bool is_any = False;
   contents.end = VG_MIN(contents.end, contents.start + MOST_POINTERS * sizeof(Addr));
   for (Addr at = contents.start; at < contents.end; at += sizeof(Addr)) {
      const Block* block = block_at(guest_pointer_at(at));
      if (!block || !is_freed_by_one_finaliser(block))
         continue;
      Bool is_unreachable =
         search_once_in_call() && block->reach == AWAITING && !block->owner->is_kept_for_finaliser;
      Unheld entry = {watched_part(block), stub_call_current().number, may_collect, is_unreachable};
      VG_(addToXA)(unheld, &entry);
      stub_watch_add(watched_part(block), WATCH_UNHELD);
      is_any = True;
   }
   return is_any;
}

void use_after_free_end_unheld(void)
{
   for (Word i = VG_(sizeXA)(unheld) - 1; i >= 0; i--) {
      const Unheld* each = VG_(indexXA)(unheld, i);
      if (each->call == stub_call_current().number) {
         stub_watch_remove(each->watched, WATCH_UNHELD);
         VG_(removeIndexXA)(unheld, i);
      }
   }
}
