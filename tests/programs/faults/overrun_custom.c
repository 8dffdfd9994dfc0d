// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

#define Slot(v) (*(void**)(Tag_val(v) == Abstract_tag ? Data_abstract_val(v) : Data_custom_val(v)))
value finish(value v)
{
   free(Slot(v));
   return Val_unit;
}

value stub_bad(value name)
{
   value v = caml_alloc(1, 0);
   Slot(v) = malloc(100); /* FAULT: word 1 of a one-word block */
   return v;
}

value stub_good(value name)
{
   value v = caml_alloc(1, Abstract_tag);
   Slot(v) = malloc(100);
   return v;
}
