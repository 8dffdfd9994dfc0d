// SPDX-License-Identifier: GPL-2.0-or-later
// Has the host prefetch what a program is likely to read next. No count depends on it.
//
// Run natively, code that follows pointers has the processor wait for several blocks at once. A
// translation has ten times the instructions between its reads, and so waits for each in turn. So
// when a read of a field in a managed heap misses, all that the line points to is prefetched.
#ifndef GCCOST_PREFETCH_H
#define GCCOST_PREFETCH_H

#include "engine/costs/counters.h"

// A runtime tells of its heap. No other memory is read, since that might fault, or be a device's.
void prefetch_add_heap(Range heap);

// For a system call that succeeded. It forgets any of the heap that may no longer be readable.
void prefetch_after_syscall(UInt number, const UWord* arguments);

// Whether each page is known to be of a heap.
extern Bool prefetch_pages[USUAL_PAGES];

// `line` is aligned, and the program is about to read it. A sweep follows no pointers.
ALWAYS_INLINE void prefetch_targets(Addr line, UWord size)
{
   enum { LOWEST_HEAP = 1 << 24 }; // to prefetch what is not mapped is slow
   UWord page = line / SMALLEST_PAGE;
   if (page >= USUAL_PAGES || !prefetch_pages[page] || counters.role == ROLE_SWEEP)
      return;
#pragma GCC unroll 8
   for (UWord i = 0; i < size / sizeof(Addr); i++) {
      Addr word = ((const Addr*)line)[i];
      // A block's header comes before its first field.
      __builtin_prefetch((const Addr*)(word < LOWEST_HEAP ? line + sizeof(Addr) : word) - 1);
   }
}

#endif
