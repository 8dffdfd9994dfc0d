// SPDX-License-Identifier: GPL-2.0-or-later
// Returns into code that was replaced during the call, as a just-in-time compiler may.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/valgrind.h>

// push %rax; call *%rdi; pop %rcx; mov $RESULT, %eax; ret
static const unsigned char original[] = {0x50, 0xff, 0xd7, 0x59, 0xb8, 0, 0, 0, 0, 0xc3};
enum { RESULT = 5 };
static unsigned char* code;

static void keep(void)
{
}

static void replace(void)
{
   code[RESULT]++;
   VALGRIND_DISCARD_TRANSLATIONS(code, sizeof original);
}

int main(void)
{
   code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
   memcpy(code, original, sizeof original);
   for (int i = 1; i <= 9; i++)
      printf("%d", ((int (*)(void (*)(void)))code)(i % 3 ? keep : replace));
   return 0;
}
