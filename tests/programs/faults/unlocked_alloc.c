// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value unit)
{
   CAMLparam1(unit);
   CAMLlocal1(reply);
   caml_release_runtime_system();
   reply = caml_copy_string("reply"); /* FAULT */
   caml_acquire_runtime_system();
   CAMLreturn(reply);
}

value stub_good(value unit)
{
   CAMLparam1(unit);
   CAMLlocal1(reply);
   caml_release_runtime_system();
   caml_acquire_runtime_system();
   reply = caml_copy_string("reply");
   CAMLreturn(reply);
}
