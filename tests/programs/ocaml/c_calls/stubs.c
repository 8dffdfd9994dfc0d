// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

#define Counter(v) (*(long**)Data_custom_val(v))

static void counter_finalize(value v)
{
   free(Counter(v));
}

static struct custom_operations operations = {.identifier = "bench.counter",
                                              .finalize = counter_finalize};

value counter_create(value start)
{
   value v = caml_alloc_custom_mem(&operations, sizeof(long*), sizeof(long));
   Counter(v) = malloc(sizeof(long));
   *Counter(v) = Long_val(start);
   return v;
}

value counter_add(value v, value amount)
{
   *Counter(v) += Long_val(amount);
   return Val_unit;
}

value counter_describe(value v)
{
   return caml_copy_string(*Counter(v) % 2 ? "an odd number" : "even");
}

value text_checksum(value text)
{
   return Val_long(strlen(String_val(text)));
}
