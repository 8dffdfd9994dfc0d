// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/mlvalues.h>

value stub_call_back(value closure)
{
   return caml_callback(closure, Val_unit);
}

value stub_raise(value unit)
{
   caml_failwith("from C");
}
