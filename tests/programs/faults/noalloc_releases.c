// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value unit)
{
   caml_release_runtime_system();
   usleep(200);
   caml_acquire_runtime_system();
   return Val_true;
}

value stub_good(value unit)
{
   caml_release_runtime_system();
   usleep(200);
   caml_acquire_runtime_system();
   return Val_true;
}
