// SPDX-License-Identifier: GPL-2.0-or-later
// Control flow that a shadow stack must follow. Each burn() is one unit beneath its callers.
#include "burn.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#define NO_TAIL_CALL() __asm__ volatile("")

static sigjmp_buf escape;
static ucontext_t main_context, coroutine_context;

static NOINLINE void ping(int depth);

static NOINLINE void pong(int depth)
{
   burn();
   ping(depth - 1);
   NO_TAIL_CALL();
}

static NOINLINE void ping(int depth)
{
   if (depth > 0)
      pong(depth);
   burn();
   NO_TAIL_CALL();
}

static NOINLINE void jump_out(void)
{
   burn();
   siglongjmp(escape, 1);
}

static NOINLINE void catch_jump(void)
{
   if (!sigsetjmp(escape, 1))
      jump_out();
   burn();
   NO_TAIL_CALL();
}

static NOINLINE void returning_handler(int number)
{
   burn();
   NO_TAIL_CALL();
}

static NOINLINE void escaping_handler(int number)
{
   burn();
   siglongjmp(escape, 1);
}

static NOINLINE void take_signals(int flags)
{
   sigaction(SIGUSR1, &(struct sigaction){.sa_handler = returning_handler, .sa_flags = flags},
             NULL);
   sigaction(SIGSEGV, &(struct sigaction){.sa_handler = escaping_handler, .sa_flags = flags}, NULL);
   raise(SIGUSR1);
   if (!sigsetjmp(escape, 1))
      *(volatile int*)8 = 0;
   burn();
   NO_TAIL_CALL();
}

static NOINLINE void work(void)
{
   burn();
   burn();
}

static NOINLINE void* worker(void* unused)
{
   work();
   pthread_exit(NULL);
}

static NOINLINE void run_threads(void)
{
   pthread_t threads[3];
   for (int i = 0; i < 3; i++)
      pthread_create(&threads[i], NULL, worker, NULL);
   burn();
   for (int i = 0; i < 3; i++)
      pthread_join(threads[i], NULL);
}

static NOINLINE void coroutine(void)
{
   for (;;) {
      burn();
      swapcontext(&coroutine_context, &main_context);
   }
}

static NOINLINE void run_coroutine(void)
{
   static char stack[1 << 16];
   getcontext(&coroutine_context);
   coroutine_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
   makecontext(&coroutine_context, coroutine, 0);
   for (int i = 0; i < 3; i++)
      swapcontext(&main_context, &coroutine_context);
}

static NOINLINE void last(void)
{
   burn();
   NO_TAIL_CALL();
}

int main(void)
{
   static char signal_stack[1 << 16];
   sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
   ping(5);
   catch_jump();
   take_signals(0);
   take_signals(SA_ONSTACK);
   run_threads();
   run_coroutine();
   last();
   puts("done");
   return 3;
}
