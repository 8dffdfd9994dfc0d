// SPDX-License-Identifier: GPL-2.0-or-later
// Ten collections, each with a signal's handler in the middle.
#include <signal.h>

static void spin(int rounds)
{
   for (volatile int i = 0; i < 1000 * rounds; i++) {
   }
}

__attribute__((noipa)) static void collect(void)
{
   spin(1);
   raise(SIGUSR1);
   spin(1);
}

int main(void)
{
   signal(SIGUSR1, spin);
   for (int i = 0; i < 10; i++)
      collect();
}
