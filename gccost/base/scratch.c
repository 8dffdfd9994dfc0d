// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/scratch.h"

#include "base/core.h"

enum { LARGEST_KEPT = 4 << 20 };

static void release(Scratch* scratch)
{
   if (scratch->start)
      core_unmap(scratch->start, scratch->capacity);
   *scratch = (Scratch){NULL};
}

// One that is kept has room to spare, which takes no memory until it is used.
static Scratch with_room_for(SizeT size)
{
   return size <= LARGEST_KEPT ? (Scratch){core_map_zeroed(LARGEST_KEPT), LARGEST_KEPT}
                               : (Scratch){core_map_large(size), size};
}

void* scratch_zeroed(Scratch* scratch, SizeT size)
{
   if (size <= scratch->capacity)
      return VG_(memset)(scratch->start, 0, size);
   release(scratch);
   *scratch = with_room_for(size);
   return scratch->start;
}

void scratch_grow(Scratch* scratch)
{
   Scratch larger = with_room_for(2 * scratch->capacity);
   VG_(memcpy)(larger.start, scratch->start, scratch->capacity);
   release(scratch);
   *scratch = larger;
}

void scratch_put_away(Scratch* scratch)
{
   if (scratch->capacity > LARGEST_KEPT)
      release(scratch);
}
