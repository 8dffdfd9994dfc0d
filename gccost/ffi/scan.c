// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/scan.h"

#include "arch/platform.h"
#include "base/core.h"
#include "engine/stacks/thread.h"
#include "ffi/leftovers.h"
#include "ffi/mappings.h"
#include "ffi/pointers.h"
#include "ffi/search.h"

static ULong thread_local_size; // of all loaded binaries

static void visit_part(Range range, const Object* owner, Elements elements)
{
   if (elements == ELEMENTS_UNKNOWN)
      pointers_in_data(range, owner);
   else
      pointers_in_numbers(range, elements == ELEMENTS_BYTES);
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
      else if (!is_file || (search.is_thorough && is_written_file(segment)))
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

static void visit_globals(const Binary* binary)
{
   pointers_expect_variables(binary);
   FOR_EACH (const Range, data, binary->image.data)
      visit_readable((Range){data->start + binary->bias, data->end + binary->bias}, NULL);
   pointers_expect_variables(NULL);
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

void scan_variables(void)
{
   thread_local_size = 0;
   binaries_visit_loaded(visit_globals);
   mappings_visit_roots(visit_mapped_root);
   threads_visit_segments(visit_thread_locals);
}

void scan_block(const Block* block)
{
   Addr second = block->start + sizeof(Addr), end = block->start + block->size;
   if (block_is_array(block) && (!search.is_thorough || block->owner->elements == ELEMENTS_FLOATS))
      return;
   if (block_is_array(block) || block->is_mapped) {
      visit_memory((Range){block->start, end}, block->owner,
                   block_is_array(block) ? block->owner->elements : ELEMENTS_UNKNOWN,
                   block->is_file);
      return;
   }
   Bool skips_second = leftover_is_untouched(second, block->second_leftover);
   if (!leftover_is_untouched(block->start, block->first_leftover))
      visit_readable((Range){block->start, VG_MIN(second, end)}, block->owner);
   visit_readable((Range){second + (skips_second ? sizeof(Addr) : 0), end}, block->owner);
   Range first_words = {block->start, VG_MIN(end, second + 2 * sizeof(Addr))};
   if (search.is_thorough &&
       guest_is_readable(first_words.start, first_words.end - first_words.start))
      pointers_unaligned(first_words, False);
}
