// SPDX-License-Identifier: GPL-2.0-or-later
// Memory outside the managed heap in which a stub's accesses matter. Generated code reads a byte
// for each granule. Distant addresses share a byte, so a mark is only a hint.
#ifndef GCCOST_STUB_WATCH_H
#define GCCOST_STUB_WATCH_H

#include "base/support.h"

enum { GRANULE_BITS = 4, GRANULE = 1 << GRANULE_BITS, N_GRANULES = 1 << 25 };

enum {
   WATCH_FREED = 1,          // a C block that crossed, and has been freed
   WATCH_FREED_START = 2,    // the first granule of such a block
   WATCH_UNHELD = 4,         // a C block whose owner the running stub has not registered
   WATCH_RUNTIME = 8,        // for the runtime's module
   WATCH_RUNTIME_BLOCK = 16, // the runtime got it from malloc, and a stub may store a pointer in it
};

extern UChar stub_watch[N_GRANULES];

ALWAYS_INLINE UChar* stub_watch_at(Addr address)
{
   return &stub_watch[(address >> GRANULE_BITS) % N_GRANULES];
}

static inline void stub_watch_add(Range range, UChar marks)
{
   for (Addr at = VG_ROUNDDN(range.start, GRANULE); at < range.end; at += GRANULE)
      *stub_watch_at(at) |= marks;
}

// Writes only where there is a mark, so that the rest of the table takes no memory.
static inline void stub_watch_remove(Range range, UChar marks)
{
   for (Addr at = VG_ROUNDDN(range.start, GRANULE); at < range.end; at += GRANULE)
      if (*stub_watch_at(at) & marks)
         *stub_watch_at(at) &= ~marks;
}

#endif
