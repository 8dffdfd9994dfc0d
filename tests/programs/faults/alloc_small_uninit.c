// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value unit)
{
   CAMLparam1(unit);
   CAMLlocal2(all, one);
   all = caml_alloc_small(4, 0); /* FAULT */
   for (int i = 0; i < 4; i++) {
      one = caml_alloc_some(Atom(0));
      Store_field(all, i, one);
   }
   CAMLreturn(all);
}

value stub_good(value unit)
{
   CAMLparam1(unit);
   CAMLlocal2(all, one);
   all = caml_alloc(4, 0);
   for (int i = 0; i < 4; i++) {
      one = caml_alloc_some(Atom(0));
      Store_field(all, i, one);
   }
   CAMLreturn(all);
}
