// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

#define Text(v) (*(char**)Data_custom_val(v))
static void drop(value v)
{
   free(Text(v));
}
static struct custom_operations ops = {"result", drop};
value make(value unit)
{
   value v = caml_alloc_custom_mem(&ops, sizeof(char*), 32);
   Text(v) = strdup("a row of the result");
   return v;
}

value stub_bad(value result)
{
   const char* text = Text(result);
   value copy = caml_copy_string(text); /* FAULT: may finalise result, then read text */
   return copy;
}

value stub_good(value result)
{
   CAMLparam1(result);
   const char* text = Text(result);
   value copy = caml_copy_string(text);
   CAMLreturn(copy);
}
