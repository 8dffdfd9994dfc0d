// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/cache/prefetch.h"

#include "base/guest.h"

#include "pub_tool_vkiscnums.h"

Bool prefetch_pages[USUAL_PAGES];

static UWord end_of_heaps; // a page's number

void prefetch_add_heap(Range heap)
{
   UWord end = VG_MIN(heap.end / SMALLEST_PAGE, USUAL_PAGES);
   if (!guest_is_readable(heap.start, heap.end - heap.start))
      return;
   for (UWord page = heap.start / SMALLEST_PAGE; page < end; page++)
      prefetch_pages[page] = True;
   end_of_heaps = VG_MAX(end_of_heaps, end);
}

static Bool may_take_reading_away(UInt number, const UWord* arguments)
{
   return number == __NR_munmap || number == __NR_mremap ||
          (number == __NR_mprotect && !(arguments[2] & VKI_PROT_READ)) ||
          (number == __NR_mmap && (arguments[3] & VKI_MAP_FIXED));
}

// Each of those calls begins with an address and a size. Most of the table is never written, and so
// takes no memory.
void prefetch_after_syscall(UInt number, const UWord* arguments)
{
   if (!may_take_reading_away(number, arguments))
      return;
   UWord end = VG_MIN(VG_PGROUNDUP(arguments[0] + arguments[1]) / SMALLEST_PAGE, end_of_heaps);
   for (UWord page = arguments[0] / SMALLEST_PAGE; page < end; page++)
      if (prefetch_pages[page])
         prefetch_pages[page] = False;
}
