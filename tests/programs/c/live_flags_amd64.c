// SPDX-License-Identifier: GPL-2.0-or-later
// Reads flags that were set a block or more earlier, past each kind of instruction that the tool
// looks ahead through, and then faults in a block that is reached by a chained jump.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

// The stale flags say "not below". Constants are made of bytes that would be `cmp` if misread.
#define BELOW_AFTER(between)                                                                       \
   ({                                                                                              \
      long result = 0, place[2] = {0};                                                             \
      __asm__ volatile("sub $128, %%rsp; cmp %1, %1; jmp 7f; ud2; 7: cmp $2, %1; je 8f;" between   \
                       "; setb %b0; 8: lea 128(%%rsp), %%rsp"                                      \
                       : "+b"(result)                                                              \
                       : "S"(1L), "D"(place)                                                       \
                       : "rax", "rcx", "r8", "xmm0", "memory", "cc");                              \
      result;                                                                                      \
   })

extern char faulting_block[];

static void on_fault(int number, siginfo_t* info, void* context)
{
   printf(" %d", (char*)((ucontext_t*)context)->uc_mcontext.gregs[REG_RIP] == faulting_block);
   exit(0);
}

int main(void)
{
   long found[] = {
      BELOW_AFTER("nop"),
      BELOW_AFTER("mov $0x39393939, %%eax; mov $0x3939, %%ax; movabs $0x3939393939393939, %%r8"),
      BELOW_AFTER("movb $0x39, (%2); movw $0x3939, (%2); movq $0x39393939, 8(%2)"),
      BELOW_AFTER(
         "lea 0x39(%1), %%rax; lea 0x39393939(,%1,8), %%rax; lea 0x39393939(%%rip), %%rax"),
      BELOW_AFTER("movzbl %%cl, %%eax; movslq %%ecx, %%rax; push %%rax; pop %%rax"),
      BELOW_AFTER("movsd (%2), %%xmm0; movaps %%xmm0, %%xmm0; endbr64; nopl 0x39(%%rax)"),
      BELOW_AFTER("inc %%rax; jmp 1f; ud2; 1: not %%rax"),
      BELOW_AFTER("shl $0, %%rax; rol $0, %%rax; .byte 0xc1, 0xe0, 32"),
      BELOW_AFTER("mov $-1, %%rax; adc $0, %%rax"),
      BELOW_AFTER("mov $0, %%eax; sbb %%rax, %%rax"),
      BELOW_AFTER("call 1f; jmp 2f; 1: ret; 2:"),
      BELOW_AFTER("cmp %1, %1; call 1f; jmp 2f; 1: cmp $2, %1; ret; 2:"),
   };
   for (unsigned i = 0; i < sizeof found / sizeof *found; i++)
      printf("%ld", found[i]);

   sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
   long* places[] = {found, found, found, NULL};
   for (volatile int i = 0;; i++)
      __asm__ volatile("jmp faulting_block; ud2; faulting_block: incq (%0)" : : "r"(places[i]));
}
