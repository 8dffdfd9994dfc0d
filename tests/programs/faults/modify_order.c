// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value n)
{
   CAMLparam1(n);
   CAMLlocal1(pair);
   pair = caml_alloc_tuple(2);
   Field(pair, 1) = n;
   value* slot = (value*)&Field(pair, 0);       /* the order that C is free to choose */
   caml_modify(slot, caml_copy_string("name")); /* FAULT */
   CAMLreturn(pair);
}

value stub_good(value n)
{
   CAMLparam1(n);
   CAMLlocal1(pair);
   pair = caml_alloc_tuple(2);
   Field(pair, 1) = n;
   Store_field(pair, 0, caml_copy_string("name"));
   CAMLreturn(pair);
}
