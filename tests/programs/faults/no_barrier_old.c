// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value table, value i)
{
   CAMLparam2(table, i);
   CAMLlocal1(text);
   text = caml_copy_string("message");
   Field(table, Long_val(i)) = text; /* FAULT */
   CAMLreturn(Val_unit);
}

value stub_good(value table, value i)
{
   CAMLparam2(table, i);
   CAMLlocal1(text);
   text = caml_copy_string("message");
   Store_field(table, Long_val(i), text);
   CAMLreturn(Val_unit);
}
