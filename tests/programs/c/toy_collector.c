// SPDX-License-Identifier: GPL-2.0-or-later
// A collector that no built-in description knows. Each burn() is one unit of work.
#include "burn.h"

int toy_cycles = 0, toy_neighbour = 0;

NOINLINE void toy_mark(void)
{
   static volatile short visits;
   visits += 2;
   burn();
   burn();
}

NOINLINE void toy_run_finaliser(void)
{
   burn();
}

NOINLINE void toy_collect(void)
{
   toy_neighbour = ++toy_cycles;
   toy_mark();
   burn();
   toy_run_finaliser();
}

NOINLINE void toy_compact(void)
{
   burn();
}

int main(void)
{
   for (int i = 0; i < 3; i++) {
      burn();
      toy_collect();
   }
   return 0;
}
