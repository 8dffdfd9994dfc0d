// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/custom.h>
#include <caml/mlvalues.h>
#include <stdlib.h>

static struct custom_operations plain = {"plain"};

static value wrap(void)
{
   value handle = caml_alloc_custom_mem(&plain, sizeof(void*), 100);
   *(void**)Data_custom_val(handle) = calloc(1, 100);
   return handle;
}

value open_leaky(value unit)
{
   enum { COPIES = 48 }; // as deep as the collector's outer frames will be
   volatile value copies[COPIES];
   value handle = wrap();
   for (int i = 0; i < COPIES; i++)
      copies[i] = handle;
   return copies[0];
}

value open_kept(value unit)
{
   return wrap();
}
