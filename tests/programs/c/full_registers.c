// SPDX-License-Identifier: GPL-2.0-or-later
// Misses the caches while many integers and floats are in registers, and prints what they come to.
// `outer` makes three times as many misses through `sweep` as `main` does.
#include <stdio.h>
#include <stdlib.h>

enum { N_LINES = 4096 };
static struct {
   double x, y;
   unsigned long n;
} __attribute__((aligned(64))) lines[N_LINES];

static double real_sum;
static unsigned long whole_sum;

__attribute__((noipa)) static void sweep(void)
{
   double a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
   unsigned long p = 1, q = 2, r = 3, s = 4, t = 5, u = 6, v = 7, w = 8;
   for (int i = 0; i < N_LINES; i++) {
      a += b / 8, b -= c / 8, c += d / 8, d -= e / 8, e += f / 8, f -= a / 8;
      p += q, q ^= r, r += s, s ^= t, t += u, u ^= v, v += w, w = w * p / (q | 1);
      double x = lines[i].x + 1;
      unsigned long n = lines[i].n + p;
      a = x / (a * a + 1), b = x / (b * b + 1), c = x / (c * c + 1);
      d = x / (d * d + 1), e = x / (e * e + 1), f = x / (f * f + 1);
      p ^= n, q += n, r ^= n, s += n, t ^= n, u += n, v ^= n, w += n;
      lines[i].x = 1 / (1 + a + f), lines[i].n = w;
   }
   real_sum += a + b + c + d + e + f;
   whole_sum += p + q + r + s + t + u + v + w;
}

__attribute__((noipa)) static void outer(int rounds)
{
   for (int i = 0; i < 3 * rounds; i++)
      sweep();
}

int main(int argc, char** argv)
{
   int rounds = atoi(argv[1]);
   for (int i = 0; i < rounds; i++)
      sweep();
   outer(rounds);
   printf("%a %lx\n", real_sum, whole_sum);
   return 0;
}
