// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/probe_argument.h"

#include "unit.h"

#include <string.h>

void test_probe_arguments(void)
{
   enum { RAX = 0, RCX = 1, RSP = 4, RSI = 6, RDI = 7 };
   const char* all = "-4@%edi 8@%r12 1@%sil -4@112(%rsp) -2@$-3 8@-8(%rax,%rcx,4) 4@8+heap(%rip)";
   ProbeArgument a;
   CHECK(probe_argument_parse(all, 0, &a) && a.size == -4 && a.base == RDI && !a.is_in_memory);
   CHECK(probe_argument_parse(all, 1, &a) && a.size == 8 && a.base == 12);
   CHECK(probe_argument_parse(all, 2, &a) && a.size == 1 && a.base == RSI);
   CHECK(probe_argument_parse(all, 3, &a) && a.base == RSP && a.offset == 112 && a.is_in_memory);
   CHECK(probe_argument_parse(all, 4, &a) && a.base == NO_REGISTER && a.offset == -3);
   CHECK(probe_argument_parse(all, 5, &a) && a.base == RAX && a.index == RCX && a.scale == 4 &&
         a.offset == -8);
   CHECK(probe_argument_parse(all, 6, &a) && a.offset == 8 && strcmp(a.symbol, "heap") == 0);
   CHECK(!probe_argument_parse(all, 7, &a));

   const char* const unreadable[] = {"8f@%xmm0", "8@%xmm0", "1@%ah",   "3@%eax",
                                     "8@%r99",   "8@(%rax", "8@%fs:8", "8@"};
   for (UInt i = 0; i < COUNT_OF(unreadable); i++)
      CHECK(!probe_argument_parse(unreadable[i], 0, &a));
}
