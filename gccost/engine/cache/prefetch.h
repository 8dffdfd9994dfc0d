// SPDX-License-Identifier: GPL-2.0-or-later
// Asks the host for the memory that a program is likely to read next. No count depends on it.
//
// Run natively, code that follows pointers has the processor wait for several blocks at once. A
// translation has ten times the instructions between its reads, and so waits for each in turn. So
// when a line of a managed heap misses, the host is sent for all that the line points to.
#ifndef GCCOST_PREFETCH_H
#define GCCOST_PREFETCH_H

#include "engine/costs/counters.h"

// A runtime may set this to a table with a byte for each of the first PREFETCH_PAGES pages of
// SMALLEST_PAGE bytes. It is not 0 if the page is part of a heap. No other memory is read, since a
// device's may notice.
enum { PREFETCH_PAGES = 1 << 25 };
extern const UChar* prefetch_heap_pages;

// `line` is aligned, and the program is about to read it.
ALWAYS_INLINE void prefetch_targets(Addr line, UWord size)
{
   enum { LOWEST_HEAP = 1 << 24 }; // to ask for what is not mapped is slow
   UWord page = line / SMALLEST_PAGE;
   if (!prefetch_heap_pages || page >= PREFETCH_PAGES || !prefetch_heap_pages[page] ||
       counters.role == ROLE_SWEEP)
      return;
#pragma GCC unroll 8
   for (UWord i = 0; i < size / sizeof(Addr); i++) {
      Addr word = ((const Addr*)line)[i];
      // A block's header comes before its first field.
      __builtin_prefetch((const Addr*)(word < LOWEST_HEAP ? line + sizeof(Addr) : word) - 1);
   }
}

#endif
