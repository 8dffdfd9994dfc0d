// SPDX-License-Identifier: GPL-2.0-or-later
// What e2e/engine_tool.c watches.
#include "burn.h"

long table[100];

NOINLINE long leaf(long n)
{
   __asm__ volatile(".globl marked_instruction\nmarked_instruction: nop");
   return 2 * n;
}

NOINLINE void library_loop(int depth)
{
   leaf(depth);
   if (depth > 1)
      library_loop(depth - 1);
}

NOINLINE void user(void)
{
   library_loop(50);
}

NOINLINE void fill_table(void)
{
   for (int i = 0; i < 100; i++)
      table[i] = i;
}

NOINLINE void zero_here(void)
{
}

int main(void)
{
   burn();
   zero_here();
   burn();
   user();
   leaf(1);
   fill_table();
   return 0;
}
