// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/mlvalues.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static char *page, *volatile faulted;

static void on_fault(int signal, siginfo_t* info, void* context)
{
   faulted = info->si_addr;
   mprotect(page, getpagesize(), PROT_READ | PROT_WRITE);
}

__attribute__((noipa)) static long third(const long* fields)
{
   return fields[2];
}

value read_guarded(value bytes)
{
   struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, old;
   sigaction(SIGSEGV, &action, &old);
   page = (char*)((bytes + 2 * getpagesize()) & -(long)getpagesize());
   for (int offset = 0; offset < 3000; offset += 1000) {
      mprotect(page, getpagesize(), PROT_NONE);
      third((const long*)(page + offset));
      printf("%td ", faulted - page);
   }
   sigaction(SIGSEGV, &old, NULL);
   return Val_unit;
}
