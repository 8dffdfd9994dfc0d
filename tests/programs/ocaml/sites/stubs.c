// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/alloc.h>
#include <caml/mlvalues.h>

value pair_from_c(value i)
{
   value pair = caml_alloc_small(2, 0);
   Field(pair, 0) = Field(pair, 1) = i;
   return pair;
}
