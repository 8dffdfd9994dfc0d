// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/marks.h"

#include "base/core.h"

void marks_clear(Marks* marks)
{
   if (!marks->regions) {
      marks->regions =
         core_map_zeroed(sizeof(MarkRegion*) << (USUAL_ADDRESS_BITS - MARK_REGION_BITS));
      marks->in_use = NEW_ARRAY(MarkRegion*);
   }
   FOR_EACH (MarkRegion*, region, marks->in_use)
      VG_(memset)((*region)->bits, 0, sizeof(*region)->bits);
}

MarkRegion* marks_add_region(Marks* marks, Addr address)
{
   MarkRegion* region = *marks_region(marks, address) = NEW(MarkRegion);
   VG_(addToXA)(marks->in_use, &region);
   return region;
}

UWord marks_number(Marks* marks)
{
   UWord count = 0;
   FOR_EACH (MarkRegion*, each, marks->in_use) {
      MarkRegion* region = *each;
      for (UInt word = 0; word < MARK_WORDS; word++) {
         region->before[word] = (UInt)count;
         count += count_bits(region->bits[word]);
      }
   }
   return count;
}
