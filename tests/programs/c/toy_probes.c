// SPDX-License-Identifier: GPL-2.0-or-later
// A collector that is inlined in its caller, so that only probes and stores show what it is doing.
// Each burn() is one unit of work.
#include "burn.h"

#define _SDT_HAS_SEMAPHORES 1
#include <stdio.h>
#include <sys/sdt.h>

volatile unsigned short toy_gc__start_semaphore __attribute__((section(".probes")));
volatile unsigned short toy_gc__done_semaphore __attribute__((section(".probes")));

struct heap {
   long size, young_collections, full_collections;
} toy_heap;

NOINLINE long toy_full_collections(const struct heap* heap)
{
   return heap->full_collections;
}

#ifdef __aarch64__
#define REGISTER "x9"
#define OVERWRITE "mov %0, -1"
#else
#define REGISTER "ecx"
#define OVERWRITE "mov $-1, %0"
#endif

// The register is written again straight after the probe, so Valgrind would not keep its value.
#define PROBE_IN_PASSING(generation)                                                               \
   do {                                                                                            \
      register int passing __asm__(REGISTER) = (generation);                                       \
      __asm__ volatile("" : "+r"(passing));                                                        \
      STAP_PROBE1(toy, gc__start, passing);                                                        \
      __asm__ volatile(OVERWRITE : "+r"(passing));                                                 \
   } while (0)

__attribute__((noipa)) void toy_step(struct heap* heap, int generation)
{
   burn();
   if (toy_gc__start_semaphore)
      PROBE_IN_PASSING(generation);
   ++*(generation == 2 ? &heap->full_collections : &heap->young_collections);
   for (int i = 0; i <= generation; i++)
      burn();
   if (toy_gc__done_semaphore)
      STAP_PROBE(toy, gc__done);
   burn();
}

int main(void)
{
   static const int generations[] = {0, 0, 1, 0, 2, 0, 2};
   for (unsigned i = 0; i < sizeof generations / sizeof *generations; i++)
      toy_step(&toy_heap, generations[i]);
   printf("%ld %ld\n", toy_heap.young_collections, toy_full_collections(&toy_heap));
   return 0;
}
