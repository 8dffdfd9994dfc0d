// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/probe_argument.h"

#include "unit.h"

#include <string.h>

void test_probe_arguments(void)
{
   enum { SP = 31 };
   const char* all =
      "-4@x0 8@w19 -4@[sp, 112] -2@-3 8@[x29, #-8] 8@[x1, x2, lsl 3] 1@[x3] 4@[x0, #:lo12:heap+8]";
   ProbeArgument a;
   CHECK(probe_argument_parse(all, 0, &a) && a.size == -4 && a.base == 0 && !a.is_in_memory);
   CHECK(probe_argument_parse(all, 1, &a) && a.size == 8 && a.base == 19);
   CHECK(probe_argument_parse(all, 2, &a) && a.base == SP && a.offset == 112 && a.is_in_memory);
   CHECK(probe_argument_parse(all, 3, &a) && a.base == NO_REGISTER && a.offset == -3);
   CHECK(probe_argument_parse(all, 4, &a) && a.base == 29 && a.offset == -8);
   CHECK(probe_argument_parse(all, 5, &a) && a.base == 1 && a.index == 2 && a.scale == 8);
   CHECK(probe_argument_parse(all, 6, &a) && a.base == 3 && a.offset == 0 && a.is_in_memory);
   CHECK(probe_argument_parse(all, 7, &a) && a.base == NO_REGISTER && a.offset == 8 &&
         strcmp(a.symbol, "heap") == 0);
   CHECK(!probe_argument_parse(all, 8, &a));

   const char* const unreadable[] = {
      "8f@v0", "8@d0", "3@x0", "8@x31", "8@[x0", "8@[x0, w1, sxtw]", "8@[x0], 8", "8@"};
   for (UInt i = 0; i < COUNT_OF(unreadable); i++)
      CHECK(!probe_argument_parse(unreadable[i], 0, &a));
}
