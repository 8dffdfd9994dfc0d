// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/mappings.h"

#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "ffi/objects.h"

#include "pub_tool_oset.h"
#include "pub_tool_rangemap.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

typedef struct {
   Range pages;
   Addr origin; // 0 unless it is a Piece
   Block* block;
} Mapped;

static OSet* mappings;
static RangeMap* roots; // True for what is scanned like globals
static Addr program_break;

static Range pages_at(Addr start, SizeT size)
{
   return (Range){start, start + VG_PGROUNDUP(size)};
}

static Bool is_root(Addr address)
{
   UWord first, last, value;
   VG_(lookupRangeMap)(&first, &last, &value, roots, address);
   return value != 0;
}

static void set_root(Range range, Bool value)
{
   if (range.start < range.end && (value || VG_(sizeRangeMap)(roots) > 1))
      VG_(bindRangeMap)(roots, range.start, range.end - 1, value);
}

static void insert(Block* block, Addr origin)
{
   Mapped* mapping = VG_(OSetGen_AllocNode)(mappings, sizeof(Mapped));
   *mapping = (Mapped){pages_at(block->start, block->size), origin, block};
   block->is_mapped = True;
   VG_(OSetGen_Insert)(mappings, mapping);
}

// Takes out any one mapping that overlaps the pages.
static Bool take_out(Range pages, Mapped* taken)
{
   Mapped* mapping = pages.start < pages.end ? VG_(OSetGen_Remove)(mappings, &pages) : NULL;
   if (mapping) {
      *taken = *mapping;
      VG_(OSetGen_FreeNode)(mappings, mapping);
   }
   return mapping != NULL;
}

// What malloc once had at this address may have been freed by means that are not watched.
static void vacate(Addr start)
{
   if (block_or_freed_at(start))
      object_drop_block(block_or_freed_at(start));
}

static void move(Block* block, Range to)
{
   SizeT old_size = block->size;
   UInt call = block->call;
   block_take_out(block);
   vacate(to.start);
   block_put_back(block, to.start, to.end - to.start);
   block->call = call;
   if (block->owner)
      object_block_resized(block, old_size);
}

static Block* add_part_of(const Block* whole, Range part)
{
   vacate(part.start);
   Block* block = block_add(part.start, part.end - part.start, whole->is_file);
   block->reach = whole->reach;
   if (whole->owner) {
      object_adopt(whole->owner, block);
      block->is_primary = whole->is_primary;
      whole->owner->n_primary += whole->is_primary;
   }
   return block;
}

static void unmap(Range pages)
{
   set_root(pages, False);
   for (Mapped old; take_out(pages, &old);) {
      Block* block = old.block;
      Range head = {block->start, pages.start}, tail = {pages.end, block->start + block->size};
      Bool has_head = head.start < head.end, has_tail = tail.start < tail.end;
      // A new mapping is often trimmed to align it, and its first address is then forgotten.
      Addr origin = old.origin ? old.origin : block->owner || has_head ? block->start : 0;
      if (!has_head && !has_tail) {
         object_drop_block(block);
         continue;
      }
      move(block, has_head ? head : tail);
      insert(block, has_head ? old.origin : origin);
      if (has_head && has_tail)
         insert(add_part_of(block, tail), origin);
      if (!has_head && block->is_primary && block->owner->release == FREED_BY_FINALISER)
         block_add_alias(block, origin);
   }
}

void mappings_forget(const Block* block)
{
   unmap(pages_at(block->start, block->size));
}

static Mapped* mapping_holding(Range pages)
{
   Mapped* found = VG_(OSetGen_Lookup)(mappings, &pages);
   return found && found->pages.start <= pages.start && pages.end <= found->pages.end ? found
                                                                                      : NULL;
}

void mappings_add(Range pages, Addr wanted, Bool is_file)
{
   // With MAP_FIXED, a program fills in part of what it has reserved.
   Mapped* reserved = mapping_holding(pages);
   if (reserved) {
      if (is_file)
         block_mark_as_file(reserved->block);
      return;
   }
   unmap(pages_at(pages.start, pages.end - pages.start));
   vacate(pages.start);
   Block* block = block_add(pages.start, pages.end - pages.start, is_file);
   insert(block, 0);
   if (wanted == pages.start)
      set_root(pages, True);
}

static void remap(Range from, Range to, Bool keeps_old)
{
   Range new_pages = pages_at(to.start, to.end - to.start);
   Bool was_root = is_root(from.start);
   if (to.start != from.start)
      unmap(new_pages);
   Mapped old, *found = mapping_holding((Range){from.start, from.start + 1});
   if (found && to.start == from.start && from.end >= found->pages.end) {
      take_out(found->pages, &old);
      move(old.block, (Range){old.block->start, to.end});
      insert(old.block, old.origin);
   } else if (found && to.start == from.start) {
      unmap((Range){new_pages.end, from.end});
   } else if (found && !keeps_old && from.start == found->pages.start &&
              from.end == found->pages.end) {
      take_out(from, &old);
      move(old.block, to);
      insert(old.block, 0);
   } else if (found) {
      insert(add_part_of(found->block, to), 0);
   }
   if (!keeps_old && to.start != from.start)
      unmap(from);
   set_root(to.start == from.start ? from : (Range){0}, False);
   set_root(to, was_root);
}

static Bool is_bare_system_call(void)
{
   if (thread_running() == VG_INVALID_THREADID)
      return False;
   const Function* function = frame_innermost().edge->callee;
   return function_is_named(function, "syscall") ||
          (!function->is_library && !function_is_named(function, "mmap"));
}

void mappings_after_syscall(UInt number, const UWord* arguments, UWord result, Bool is_allocators)
{
   enum { MREMAP_DONTUNMAP = 4 };
   switch (number) {
   case __NR_mmap:
      set_root(pages_at(result, arguments[1]),
               (!is_allocators && is_bare_system_call()) ||
                  ((arguments[3] & VKI_MAP_FIXED) && is_root(result)));
      break;
   case __NR_munmap:
      unmap(pages_at(arguments[0], arguments[1]));
      break;
   case __NR_mremap:
      remap(pages_at(arguments[0], arguments[1]), (Range){result, result + arguments[2]},
            arguments[1] == 0 || (arguments[3] & MREMAP_DONTUNMAP));
      break;
   case __NR_shmat:
      if (VG_(am_find_nsegment)(result))
         set_root((Range){result, VG_(am_find_nsegment)(result)->end + 1}, True);
      break;
   case __NR_brk:
      if (program_break && !is_allocators)
         set_root((Range){program_break, result}, True);
      set_root((Range){result, program_break}, False);
      program_break = result;
      break;
   }
}

void mappings_visit_roots(void (*visit)(Range range))
{
   for (UInt i = 0; i < VG_(sizeRangeMap)(roots); i++) {
      UWord first, last, value;
      VG_(indexRangeMap)(&first, &last, &value, roots, (Word)i);
      if (value)
         visit((Range){first, last + 1});
   }
}

static Int compare_origins(const void* a, const void* b)
{
   return compare_words(((const Piece*)a)->origin, ((const Piece*)b)->origin);
}

XArray* mappings_pieces(void)
{
   XArray* pieces = NEW_ARRAY(Piece);
   VG_(OSetGen_ResetIter)(mappings);
   for (const Mapped* mapping; (mapping = VG_(OSetGen_Next)(mappings));)
      if (mapping->origin)
         VG_(addToXA)(pieces, &(Piece){mapping->origin, mapping->block});
   VG_(setCmpFnXA)(pieces, compare_origins);
   VG_(sortXA)(pieces);
   return pieces;
}

void mappings_init(void)
{
   mappings = VG_(OSetGen_Create)(0, compare_ranges, VG_(malloc), "gccost.mappings", VG_(free));
   roots = VG_(newRangeMap)(VG_(malloc), "gccost.mapped_roots", VG_(free), False);
}
