// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value count)
{
   long n = Long_val(count);
   value groups = caml_alloc_small(n, 0); /* FAULT: n may pass 256 */
   for (long i = 0; i < n; i++)
      Field(groups, i) = Val_long(i);
   return groups;
}

value stub_good(value count)
{
   long n = Long_val(count);
   value groups = caml_alloc(n, 0);
   for (long i = 0; i < n; i++)
      Field(groups, i) = Val_long(i);
   return groups;
}
