// SPDX-License-Identifier: GPL-2.0-or-later
// Makes each page usable when it first faults, and counts its steps on either side of the fault.
// With an argument, the pages are protected after they are mapped, and not mapped so.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N_PAGES = 20 };
static long page_size;
static volatile long before, after;

static void on_fault(int number, siginfo_t* info, void* context)
{
   mprotect((void*)((long)info->si_addr & -page_size), page_size, PROT_READ | PROT_WRITE);
}

int main(int argc, char** argv)
{
   page_size = sysconf(_SC_PAGESIZE);
   volatile char* pages = mmap(NULL, N_PAGES * page_size, argc > 1 ? PROT_WRITE : PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
   if (argc > 1)
      mprotect((void*)pages, N_PAGES * page_size, PROT_NONE);
   sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
   for (long i = 0; i < N_PAGES; i++) {
      before++;
      pages[i * page_size] = 1;
      after++;
   }
   printf("%ld %ld\n", before, after);
   return 0;
}
