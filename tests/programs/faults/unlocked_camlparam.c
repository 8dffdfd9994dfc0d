// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static long __attribute__((noinline)) call(value* f)
{
   CAMLparam0();
   CAMLlocal1(r);
   r = caml_callback(*f, Val_int(1));
   CAMLreturnT(long, Long_val(r));
}

static long __attribute__((noinline)) handler_bad(value* f)
{
   CAMLparam0(); /* FAULT: the lock is not held */
   CAMLlocal1(spare);
   caml_acquire_runtime_system();
   long r = call(f);
   caml_release_runtime_system();
   CAMLreturnT(long, r);
}

value stub_bad(value f)
{
   CAMLparam1(f);
   caml_release_runtime_system();
   usleep(200);
   long r = handler_bad(&f);
   caml_acquire_runtime_system();
   CAMLreturn(Val_long(r));
}

static long __attribute__((noinline)) handler_good(value* f)
{
   caml_acquire_runtime_system();
   long r = call(f);
   caml_release_runtime_system();
   return r;
}

value stub_good(value f)
{
   CAMLparam1(f);
   caml_release_runtime_system();
   usleep(200);
   long r = handler_good(&f);
   caml_acquire_runtime_system();
   CAMLreturn(Val_long(r));
}
