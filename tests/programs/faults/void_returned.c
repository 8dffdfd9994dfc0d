// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

void stub_bad(value from, value to, value offset) /* FAULT */
{
   memcpy(Bytes_val(to) + Long_val(offset), String_val(from), caml_string_length(from));
}

value stub_good(value from, value to, value offset)
{
   memcpy(Bytes_val(to) + Long_val(offset), String_val(from), caml_string_length(from));
   return Val_unit;
}
