// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value s)
{
   CAMLparam1(s);
   value item; /* FAULT */
   item = caml_copy_string("item");
   value cell = caml_alloc_small(2, 0);
   Field(cell, 0) = item;
   Field(cell, 1) = Val_emptylist;
   CAMLreturn(cell);
}

value stub_good(value s)
{
   CAMLparam1(s);
   CAMLlocal1(item);
   item = caml_copy_string("item");
   value cell = caml_alloc_small(2, 0);
   Field(cell, 0) = item;
   Field(cell, 1) = Val_emptylist;
   CAMLreturn(cell);
}
