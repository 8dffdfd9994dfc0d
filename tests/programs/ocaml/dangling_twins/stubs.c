// SPDX-License-Identifier: GPL-2.0-or-later
// Each helper forgets CAMLreturn, and its stub's own puts the list of roots right. The frames are
// alike, so every call leaves its roots dangling at the same address.
#include <caml/memory.h>
#include <caml/mlvalues.h>

static __attribute__((noinline)) long read_length(value text)
{
   CAMLparam1(text);
   return caml_string_length(text);
}

static __attribute__((noinline)) long read_first_byte(value text)
{
   CAMLparam1(text);
   return caml_string_length(text) ? Byte(text, 0) : 0;
}

value length(value text)
{
   CAMLparam0();
   CAMLreturn(Val_long(read_length(text)));
}

value first_byte(value text)
{
   CAMLparam0();
   CAMLreturn(Val_long(read_first_byte(text)));
}
