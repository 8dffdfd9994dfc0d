// SPDX-License-Identifier: GPL-2.0-or-later
// Takes each step that its arguments name, as a service might while it starts.
#define _GNU_SOURCE
#include "burn.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

static void require(int holds)
{
   if (!holds)
      abort();
}

static void* stay(void* unused)
{
   pause();
   return NULL;
}

static void start_threads(int count)
{
   pthread_attr_t small;
   pthread_attr_init(&small);
   pthread_attr_setstacksize(&small, 1 << 16);
   for (pthread_t thread; count > 0; count--)
      require(pthread_create(&thread, &small, stay, NULL) == 0);
}

static void fork_workers(void)
{
   for (int i = 0; i < 2; i++) {
      if (fork() == 0) {
         burn();
         _exit(0);
      }
   }
   int children = 0;
   while (wait(NULL) > 0)
      children++;
   require(children == 2 && errno == ECHILD);
}

static void reserve_much(void)
{
   const size_t size = 200UL << 30;
   char* starts[2];
   for (int i = 0; i < 2; i++) {
      starts[i] = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      require(starts[i] != MAP_FAILED && mprotect(starts[i], 4096, PROT_READ | PROT_WRITE) == 0);
      starts[i][0] = (char)i;
   }
   require(starts[0][0] == 0 && munmap(starts[0], size) == 0 && starts[1][0] == 1);
}

static int descend(int depth)
{
   volatile char frame[4096] = {1};
   return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

static void raise_stack_limit(void)
{
   struct rlimit limit;
   getrlimit(RLIMIT_STACK, &limit);
   limit.rlim_cur = 64 << 20;
   require(setrlimit(RLIMIT_STACK, &limit) == 0);
}

int main(int argc, char** argv)
{
   for (char** step = argv + 1; *step; step++) {
      if (strcmp(*step, "chroot") == 0)
         require(chroot("jail") == 0 && chdir("/") == 0);
      else if (strcmp(*step, "chdir") == 0)
         require(chdir("/") == 0);
      else if (strcmp(*step, "setuid") == 0)
         require(setgid(65534) == 0 && setuid(65534) == 0);
      else if (strcmp(*step, "close") == 0)
         closefrom(0);
      else if (strcmp(*step, "fork") == 0)
         fork_workers();
      else if (strcmp(*step, "dump") == 0)
         CALLGRIND_DUMP_STATS;
      else if (strcmp(*step, "burn") == 0)
         burn();
      else if (strcmp(*step, "name") == 0)
         puts(argv[0]);
      else if (strcmp(*step, "threads") == 0)
         start_threads(atoi(*++step));
      else if (strcmp(*step, "reserve") == 0)
         reserve_much();
      else if (strcmp(*step, "setrlimit") == 0)
         raise_stack_limit();
      else if (strcmp(*step, "descend") == 0)
         descend(6000);
      else if (strcmp(*step, "exec") == 0)
         execv(argv[0], step);
   }
   return 0;
}
