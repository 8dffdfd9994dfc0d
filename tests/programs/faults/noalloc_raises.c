// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value n)
{
   if (Long_val(n) < 0)
      caml_raise_not_found();
   return n;
}

value stub_good(value n)
{
   if (Long_val(n) < 0)
      caml_raise_not_found();
   return n;
}
