// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static value handler;
value fire(value n)
{
   return caml_callback(handler, n);
}

value stub_bad(value f)
{
   handler = f; /* FAULT */
   return Val_unit;
}

value stub_good(value f)
{
   handler = f;
   caml_register_generational_global_root(&handler);
   return Val_unit;
}
