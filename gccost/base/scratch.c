// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/scratch.h"

#include "base/core.h"

enum { SMALLEST = 1 << 18, LARGEST_KEPT = 4 << 20 };

static void release(Scratch* scratch)
{
   if (scratch->start)
      core_unmap(scratch->start, scratch->capacity);
   *scratch = (Scratch){NULL};
}

// Room that is never used takes no memory, beyond the end of a huge page.
static Scratch with_room_to_spare(SizeT size)
{
   SizeT capacity = VG_MAX(size < LARGEST_KEPT ? VG_MIN(4 * size, LARGEST_KEPT) : size, SMALLEST);
   return (Scratch){core_map_large(capacity), capacity};
}

void* scratch_zeroed(Scratch* scratch, SizeT size)
{
   if (size <= scratch->capacity)
      return VG_(memset)(scratch->start, 0, size);
   release(scratch);
   *scratch = with_room_to_spare(size);
   return scratch->start;
}

void scratch_grow(Scratch* scratch)
{
   Scratch larger = with_room_to_spare(2 * scratch->capacity);
   VG_(memcpy)(larger.start, scratch->start, scratch->capacity);
   release(scratch);
   *scratch = larger;
}

void scratch_put_away(Scratch* scratch)
{
   if (scratch->capacity > LARGEST_KEPT)
      release(scratch);
}
