// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value path)
{
   caml_release_runtime_system();
   usleep(200);
   caml_acquire_runtime_system();
   return path; /* FAULT */
}

value stub_good(value path)
{
   CAMLparam1(path);
   caml_release_runtime_system();
   usleep(200);
   caml_acquire_runtime_system();
   CAMLreturn(path);
}
