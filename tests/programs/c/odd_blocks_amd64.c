// SPDX-License-Identifier: GPL-2.0-or-later
// Code that is awkward to translate. Each function prints what it comes to.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { N_MOVES = 200, LANES = 8 };
static int from[N_MOVES][LANES], to[N_MOVES][LANES];

// Each move makes an access for each lane, of which the mask lets through three.
__attribute__((noipa)) static void move_under_mask(void)
{
   static const int mask[LANES] = {-1, 0, 0, -1, 0, 0, 0, -1};
   __asm__ volatile("vmovdqu %[mask], %%ymm1\n"
                    ".set offset, 0\n"
                    ".rept %c[count]\n"
                    "   vmaskmovps offset(%[from]), %%ymm1, %%ymm0\n"
                    "   vmaskmovps %%ymm0, %%ymm1, offset(%[to])\n"
                    "   .set offset, offset + 32\n"
                    ".endr\n"
                    :
                    : [mask] "m"(mask), [from] "r"(from), [to] "r"(to), [count] "i"(N_MOVES)
                    : "xmm0", "xmm1", "memory");
}

static void masked_moves(void)
{
   for (int i = 0; i < N_MOVES * LANES; i++)
      from[i / LANES][i % LANES] = i;
   move_under_mask();
   long sum = 0;
   for (int i = 0; i < N_MOVES * LANES; i++)
      sum += to[i / LANES][i % LANES];
   printf("%ld\n", sum);
}

// The address's first three bytes are those of `call *%r11`.
static void address_like_a_call(void)
{
   volatile char* byte = (char*)0x41d3ff41;
   mmap((void*)0x41d3f000, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
        -1, 0);
   *byte = 42;
   printf("%d\n", *byte);
}

int main(int argc, char** argv)
{
   if (strcmp(argv[1], "masks") == 0)
      masked_moves();
   else
      address_like_a_call();
   return 0;
}
