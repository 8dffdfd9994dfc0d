// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value s)
{
   CAMLparam1(s);
   if (caml_string_length(s) == 0)
      return Val_int(-1); /* FAULT */
   CAMLreturn(Val_int(Byte_u(s, 0)));
}

value stub_good(value s)
{
   CAMLparam1(s);
   if (caml_string_length(s) == 0)
      CAMLreturn(Val_int(-1));
   CAMLreturn(Val_int(Byte_u(s, 0)));
}
