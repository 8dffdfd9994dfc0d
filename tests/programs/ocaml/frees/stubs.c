// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/custom.h>
#include <caml/mlvalues.h>
#include <stdlib.h>

#define Buffer(v) (*(void**)Data_custom_val(v))

void* volatile grown;

static void finalise(value v)
{
   free(Buffer(v));
}

value create(value unit)
{
   static struct custom_operations ops = {"buffer", finalise};
   value v = caml_alloc_custom(&ops, sizeof(void*), 0, 1);
   Buffer(v) = malloc(200);
   return v;
}

value close_keeps_pointer(value v)
{
   free(Buffer(v));
   return Val_unit;
}

value grow_keeps_pointer(value v)
{
   grown = realloc(Buffer(v), 1 << 22);
   return Val_unit;
}
