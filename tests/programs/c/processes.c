// SPDX-License-Identifier: GPL-2.0-or-later
// Forks, execs or dies, as its argument says.
#include "burn.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static NOINLINE void before(void)
{
   burn();
}

static NOINLINE void in_child(void)
{
   burn();
}

static NOINLINE void in_successor(void)
{
   burn();
}

static NOINLINE void after(void)
{
   burn();
}

int main(int argc, char** argv)
{
   const char* action = argv[1];
   if (strcmp(action, "successor") == 0) {
      in_successor();
      return 5;
   }
   before();
   if (strncmp(action, "fork", 4) == 0 && fork() == 0) {
      in_child();
      if (strcmp(action, "fork-exec") == 0)
         execl(argv[0], argv[0], "successor", NULL);
      _exit(0);
   }
   if (strcmp(action, "exec") == 0)
      execl(argv[0], argv[0], "successor", NULL);
   if (strcmp(action, "bad-exec") == 0) {
      execl("/nowhere", "nowhere", NULL);
      execl("/", "folder", NULL);
      execv((const char*)8, argv);
   }
   if (strcmp(action, "kill") == 0)
      raise(atoi(argv[2]));
   if (strcmp(action, "crash") == 0)
      ((void (*)(void))16)();
   wait(NULL);
   after();
   return 0;
}
