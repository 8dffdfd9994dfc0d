// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value unit)
{
   CAMLparam1(unit);
   CAMLlocal2(cell, text);
   cell = caml_alloc_tuple(1);
   text = caml_copy_string("keyword"); /* may promote cell */
   Field(cell, 0) = text;              /* FAULT */
   CAMLreturn(cell);
}

value stub_good(value unit)
{
   CAMLparam1(unit);
   CAMLlocal2(cell, text);
   cell = caml_alloc_tuple(1);
   text = caml_copy_string("keyword"); /* may promote cell */
   Store_field(cell, 0, text);
   CAMLreturn(cell);
}
