// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value array)
{
   /* FAULT: nothing keeps array alive */
   volatile unsigned char* data = Caml_ba_data_val(array);
   long n = Caml_ba_array_val(array)->dim[0], sum = 0;
   caml_release_runtime_system();
   usleep(200);
   for (long i = 0; i < n; i++)
      sum += data[i];
   caml_acquire_runtime_system();
   return Val_long(sum);
}

value stub_good(value array)
{
   CAMLparam1(array);
   volatile unsigned char* data = Caml_ba_data_val(array);
   long n = Caml_ba_array_val(array)->dim[0], sum = 0;
   caml_release_runtime_system();
   usleep(200);
   for (long i = 0; i < n; i++)
      sum += data[i];
   caml_acquire_runtime_system();
   CAMLreturn(Val_long(sum));
}
