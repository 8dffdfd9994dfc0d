#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

static value slots[20000];

value callback_register_plain_root(value i, value f)
{
   slots[Long_val(i)] = f;
   caml_register_global_root(&slots[Long_val(i)]); /* FAULT */
   return Val_unit;
}

value callback_register_generational_root(value i, value f)
{
   slots[Long_val(i)] = f;
   caml_register_generational_global_root(&slots[Long_val(i)]);
   return Val_unit;
}

value callback_release(value plain, value i)
{
   if (Bool_val(plain))
      caml_remove_global_root(&slots[Long_val(i)]);
   else
      caml_remove_generational_global_root(&slots[Long_val(i)]);
   return Val_unit;
}
