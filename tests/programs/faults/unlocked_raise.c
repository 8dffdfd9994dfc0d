// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value unit)
{
   caml_release_runtime_system();
   int failed = access("", F_OK);
   if (failed)
      caml_raise_not_found(); /* FAULT */
   caml_acquire_runtime_system();
   return Val_unit;
}

value stub_good(value unit)
{
   caml_release_runtime_system();
   int failed = access("", F_OK);
   caml_acquire_runtime_system();
   if (failed)
      caml_raise_not_found();
   return Val_unit;
}
