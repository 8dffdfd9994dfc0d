// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static __attribute__((noinline)) char* library_describe(long n)
{
   char* text = malloc(256);
   snprintf(text, 256, "item %ld", n);
   return text;
}

value stub_bad(value n)
{
   char* text = library_describe(Long_val(n));
   value copy = caml_copy_string(text);
   /* FAULT: text is not freed */
   return copy;
}

value stub_good(value n)
{
   char* text = library_describe(Long_val(n));
   value copy = caml_copy_string(text);
   free(text);
   return copy;
}
