// SPDX-License-Identifier: GPL-2.0-or-later
// Stages of unequal length, for Callgrind's controls. The argument chooses which requests are made.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#define STAGE __attribute__((noipa)) static void

STAGE spin(long rounds)
{
   for (volatile long i = 0; i < rounds * 100000; i++) {
   }
}

STAGE nested(int depth)
{
   spin(1);
   if (depth > 0)
      nested(depth - 1);
   spin(1);
}

STAGE first_stage(void)
{
   spin(3);
   nested(2);
   spin(1);
}

STAGE second_stage(void)
{
   spin(7);
   first_stage();
   spin(2);
}

// These two jump to each other.
STAGE even(int rounds);

STAGE odd(int rounds)
{
   spin(1);
   even(rounds - 1);
}

STAGE even(int rounds)
{
   spin(2);
   if (rounds > 0)
      odd(rounds);
}

STAGE nap(void)
{
   nanosleep(&(struct timespec){0, 50000000}, NULL);
   for (int i = 0; i < 20; i++)
      getppid();
   spin(1);
}

STAGE last_stage(void)
{
   spin(5);
   exit(0);
}

// Valgrind would give the number of a thread that has ended to the next one.
static pthread_barrier_t all_started;

static void* worker(void* rounds)
{
   pthread_barrier_wait(&all_started);
   spin((long)rounds);
   first_stage();
   return NULL;
}

STAGE make_requests(void)
{
   CALLGRIND_START_INSTRUMENTATION;
   spin(2);
   CALLGRIND_ZERO_STATS;
   first_stage();
   CALLGRIND_DUMP_STATS;
   spin(1);
   CALLGRIND_TOGGLE_COLLECT;
   second_stage();
   CALLGRIND_TOGGLE_COLLECT;
   CALLGRIND_DUMP_STATS_AT("a\nhint");
   spin(4);
   CALLGRIND_STOP_INSTRUMENTATION;
   second_stage();
   CALLGRIND_START_INSTRUMENTATION;
}

STAGE run_threads(void)
{
   pthread_t threads[3];
   pthread_barrier_init(&all_started, NULL, 3);
   for (long i = 0; i < 3; i++)
      pthread_create(&threads[i], NULL, worker, (void*)(20 * (i + 1)));
   for (long i = 0; i < 3; i++)
      pthread_join(threads[i], NULL);
}

int main(int argc, char** argv)
{
   spin(30);
   if (strcmp(argv[1], "requests") == 0)
      make_requests();
   if (strcmp(argv[1], "threads") == 0)
      run_threads();
   first_stage();
   spin(1);
   second_stage();
   even(4);
   nap();
   last_stage();
}
