// SPDX-License-Identifier: GPL-2.0-or-later
// Reads and writes at random, within spans of every size up to a mebibyte, and often across two
// lines. So it hits at every depth of a cache's sets. Formatting numbers runs a lot of code.
#include <stdio.h>
#include <string.h>

static char bytes[(1 << 20) + sizeof(long)];

int main(void)
{
   unsigned long state = 1, sum = 0;
   for (int i = 0; i < 200000; i++) {
      state = state * 6364136223846793005 + 1;
      char* place = bytes + (state >> 24) % (1UL << (10 + i % 11));
      unsigned long word;
      memcpy(&word, place, sizeof word);
      sum += word;
      memcpy(bytes + (state >> 44), &state, sizeof state);
      if (i % 500 == 0)
         printf("%g %lu\n", (double)sum, sum);
   }
   return 0;
}
