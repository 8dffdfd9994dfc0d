// SPDX-License-Identifier: GPL-2.0-or-later
// A unit of work, so large that tests can count whole units in any function's inclusive cost.
#define NOINLINE __attribute__((noinline, noclone))

static NOINLINE void burn(void)
{
   for (volatile int i = 0; i < 200000; i++)
      continue;
}
