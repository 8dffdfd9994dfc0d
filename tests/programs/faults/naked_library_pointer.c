// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static const struct cipher {
   const char* name;
   long bits;
} table[] = {{"one", 128}, {"two", 256}};

value stub_bad(value unit)
{
   return (value)&table[1]; /* FAULT */
}

value stub_good(value unit)
{
   value v = caml_alloc(1, Abstract_tag);
   *(const void**)Data_abstract_val(v) = &table[1];
   return v;
}
