// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/arena.h"

#include "base/core.h"

enum { CHUNK_SIZE = 8 << 20 };

static Range unused;

void* arena_allocate(SizeT size, SizeT alignment)
{
   Addr start = VG_ROUNDUP(unused.start, alignment);
   if (start + size > unused.end) {
      start = (Addr)core_map_dense(VG_MAX(size, CHUNK_SIZE));
      unused.end = start + VG_MAX(size, CHUNK_SIZE);
   }
   unused.start = start + size;
   return (void*)start;
}
