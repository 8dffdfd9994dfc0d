// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value key)
{
   value state = caml_alloc_string(64);
   memset(Bytes_val(state), 0, 64);
   memcpy(Bytes_val(state), String_val(key), caml_string_length(key)); /* FAULT */
   return state;
}

value stub_good(value key)
{
   CAMLparam1(key);
   value state = caml_alloc_string(64);
   memset(Bytes_val(state), 0, 64);
   memcpy(Bytes_val(state), String_val(key), caml_string_length(key));
   CAMLreturn(state);
}
