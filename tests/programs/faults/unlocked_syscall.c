// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value path)
{
   CAMLparam1(path);
   const char* p = String_val(path); /* FAULT */
   caml_release_runtime_system();
   int r = access(p, F_OK);
   caml_acquire_runtime_system();
   CAMLreturn(Val_bool(r == 0));
}

value stub_good(value path)
{
   CAMLparam1(path);
   char* p = caml_stat_strdup(String_val(path));
   caml_release_runtime_system();
   int r = access(p, F_OK);
   caml_acquire_runtime_system();
   caml_stat_free(p);
   CAMLreturn(Val_bool(r == 0));
}
