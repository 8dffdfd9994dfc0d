// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static value last;
value init(value s)
{
   last = s;
   caml_register_generational_global_root(&last);
   return Val_unit;
}
value get(value unit)
{
   return last;
}

value stub_bad(value s)
{
   last = s; /* FAULT */
   return Val_unit;
}

value stub_good(value s)
{
   caml_modify_generational_global_root(&last, s);
   return Val_unit;
}
