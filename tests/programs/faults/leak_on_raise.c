// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value text)
{
   char* volatile scratch = malloc(1024);
   snprintf(scratch, 1024, "%s", String_val(text));
   char* end;
   long n = strtol(scratch, &end, 10);
   int junk = *end;
   if (junk)
      caml_failwith("not a number"); /* FAULT */
   free(scratch);
   return Val_long(n);
}

value stub_good(value text)
{
   char* volatile scratch = malloc(1024);
   snprintf(scratch, 1024, "%s", String_val(text));
   char* end;
   long n = strtol(scratch, &end, 10);
   int junk = *end;
   free(scratch);
   if (junk)
      caml_failwith("not a number");
   return Val_long(n);
}
