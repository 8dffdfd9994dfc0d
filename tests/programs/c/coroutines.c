// SPDX-License-Identifier: GPL-2.0-or-later
// Two coroutines, in each of several styles. In each of ten rounds `light` burns 1, `heavy` 3 and
// `own_work` 2. Each coroutine burns from inside a call that was open when it was suspended.
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "burn.h"

#define KEPT __attribute__((noinline, noclone))

enum { HOME, LIGHT, HEAVY, STACK_SIZE = 32768, ROUNDS = 10 };

static const char* style;
static ucontext_t contexts[3];
static jmp_buf buffers[3];
static void* stack_pointers[3];
static int has_begun[3];
static volatile int after_call;

// A stack that is not in use holds SAVED words, one of which is where it goes on.
#ifdef __aarch64__
enum { SAVED = 12, RESUMES_AT = 11 };
#define SWAP                                                                                       \
   "stp x19, x20, [sp, -96]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"                    \
   "stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"                      \
   "mov x2, sp; str x2, [x0]; mov sp, x1\n"                                                        \
   "ldp x29, x30, [sp, 80]; ldp x27, x28, [sp, 64]; ldp x25, x26, [sp, 48]\n"                      \
   "ldp x23, x24, [sp, 32]; ldp x21, x22, [sp, 16]; ldp x19, x20, [sp], 96\n"
#else
enum { SAVED = 8, RESUMES_AT = 6 };
#define SWAP                                                                                       \
   "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"                            \
   "mov %rsp, (%rdi); mov %rsi, %rsp\n"                                                            \
   "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
#endif

void swap_stacks(void** from, void* to);
__asm__(".text\n"
        ".type swap_stacks, @function\n"
        "swap_stacks:\n" SWAP "ret\n"
        ".size swap_stacks, . - swap_stacks\n");

static int is(const char* name)
{
   return strcmp(style, name) == 0;
}

KEPT static void transfer(int from, int to)
{
   has_begun[from] = 1;
   if (is("assembly"))
      swap_stacks(&stack_pointers[from], stack_pointers[to]);
   else if (!is("longjmp"))
      swapcontext(&contexts[from], &contexts[to]);
   else if (!_setjmp(buffers[from]))
      has_begun[to] ? _longjmp(buffers[to], 1) : (void)setcontext(&contexts[to]);
   after_call++;
}

KEPT static void light_step(void)
{
   transfer(LIGHT, is("direct") ? HEAVY : HOME);
   burn();
   after_call++;
}

KEPT static void heavy_step(void)
{
   transfer(HEAVY, HOME);
   for (int i = 0; i < 3; i++)
      burn();
   after_call++;
}

KEPT static void light(void)
{
   for (;;)
      light_step();
}

// Its return resumes the context in uc_link.
KEPT static void heavy(void)
{
   for (int i = 0; i < ROUNDS; i++)
      heavy_step();
   if (is("assembly") || is("longjmp"))
      transfer(HEAVY, HOME);
   after_call++;
}

KEPT static void own_work(void)
{
   burn();
   burn();
   after_call++;
}

static void make(int which, void (*function)(void), char* memory)
{
   void** saved = (void**)(memory + STACK_SIZE) - SAVED;
   saved[RESUMES_AT] = (void*)function;
   stack_pointers[which] = saved;
   if (is("assembly"))
      return;
   getcontext(&contexts[which]);
   contexts[which].uc_stack = (stack_t){.ss_sp = memory, .ss_size = STACK_SIZE};
   contexts[which].uc_link = &contexts[HOME];
   makecontext(&contexts[which], function, 0);
}

KEPT static void schedule(void)
{
   for (int round = 0; round <= ROUNDS; round++) {
      transfer(HOME, LIGHT);
      if (!is("direct"))
         transfer(HOME, HEAVY);
      if (round < ROUNDS)
         own_work();
   }
   after_call++;
}

KEPT static void last(void)
{
   burn();
   after_call++;
}

KEPT static void job(void)
{
   burn();
}

// Each begins where the last one ended, on the same memory.
KEPT static void run_jobs(char* memory)
{
   for (int i = 0; i < 5; i++) {
      ucontext_t home, context;
      getcontext(&context);
      context.uc_stack = (stack_t){.ss_sp = memory, .ss_size = STACK_SIZE};
      context.uc_link = &home;
      makecontext(&context, job, 0);
      swapcontext(&home, &context);
   }
}

int main(int argc, char** argv)
{
   _Alignas(16) char local[2 * STACK_SIZE];
   style = argv[1];
   char* memory = strcmp(argv[2], "local") == 0 ? local : malloc(2 * STACK_SIZE);
   make(LIGHT, light, memory);
   make(HEAVY, heavy, memory + STACK_SIZE);
   schedule();
   last();
   run_jobs(malloc(STACK_SIZE));
   return 0;
}
