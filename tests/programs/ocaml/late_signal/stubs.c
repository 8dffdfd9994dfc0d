// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/custom.h>
#include <caml/mlvalues.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIZE = 200 << 20, INSTRUCTIONS_PER_ROUND = 6 };

static struct custom_operations plain = {"plain"};
static long rounds;

value open_leaky(value unit)
{
   value handle = caml_alloc_custom_mem(&plain, sizeof(char*), 100);
   char* block = *(char**)Data_custom_val(handle) = malloc(SIZE);
   dprintf(STDOUT_FILENO, "%ld %ld\n", (long)block >> 20, (long)(block + SIZE) >> 20);
   rounds = (long)(block + SIZE / 2) / INSTRUCTIONS_PER_ROUND;
   return handle;
}

static void quit(int signal)
{
   _exit(0);
}

// A signal's frame has gaps, in which an old copy of the pointer would show through.
static __attribute__((noinline)) void wipe_stack(void)
{
   char stack[1 << 16];
   explicit_bzero(stack, sizeof stack);
}

value spin_and_end(value faults)
{
   static char* volatile nowhere;
   signal(SIGSEGV, quit);
   wipe_stack();
   for (volatile long i = 0; i < rounds; i++)
      continue;
   if (Bool_val(faults))
      *nowhere = 0;
   raise(SIGSEGV);
   return Val_unit;
}
