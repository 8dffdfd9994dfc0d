// SPDX-License-Identifier: GPL-2.0-or-later
// Writes to old objects while libgc protects their pages, and checks that none of it was lost.
#include <gc.h>
#include <stdio.h>

enum { SLOTS = 5000 };

int main(void)
{
   GC_INIT();
   GC_enable_incremental();
   long** kept = GC_MALLOC(SLOTS * sizeof *kept);
   long sum = 0;
   for (long round = 0; round < 20; round++)
      for (long i = 0; i < SLOTS; i++) {
         sum += kept[i] ? *kept[i] : 0;
         kept[i] = GC_MALLOC(32);
         *kept[i] = round * i;
      }
   printf("incremental=%d sum=%ld\n", GC_is_incremental_mode(), sum);
   fprintf(stderr, "gc_no=%lu\n", (unsigned long)GC_get_gc_no());
}
