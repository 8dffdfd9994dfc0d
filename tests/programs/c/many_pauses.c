// SPDX-License-Identifier: GPL-2.0-or-later
// 200,000 equal collections, but for 100 that are longer by 1 to 100 steps, in a scattered order.
__attribute__((noipa)) static void collect(long rounds)
{
   for (volatile long i = 0; i < rounds; i++) {
   }
}

int main(void)
{
   for (long i = 0; i < 200000; i++)
      collect(50 + (i % 2000 == 7 ? 1000 * (1 + i / 2000 * 37 % 100) : 0));
}
