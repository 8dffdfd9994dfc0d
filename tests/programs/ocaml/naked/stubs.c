// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/alloc.h>
#include <caml/mlvalues.h>
#include <stdlib.h>

value bare(value unit)
{
   return (value)malloc(32);
}

value in_a_pair(value unit)
{
   value pair = caml_alloc_small(2, 0);
   Field(pair, 0) = Val_int(1);
   Field(pair, 1) = (value)malloc(32);
   return pair;
}

value release(value pointer)
{
   free((void*)pointer);
   return Val_unit;
}
