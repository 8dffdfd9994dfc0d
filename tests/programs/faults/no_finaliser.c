// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static void drop(value v)
{
   free(*(void**)Data_custom_val(v));
}

static struct custom_operations ops_bad = {"stream_bad", NULL};
value stub_bad(value unit)
{
   value v = caml_alloc_custom_mem(&ops_bad, sizeof(void*), 256);
   *(void**)Data_custom_val(v) = malloc(256);
   return v;
}

static struct custom_operations ops_good = {"stream_good", drop};
value stub_good(value unit)
{
   value v = caml_alloc_custom_mem(&ops_good, sizeof(void*), 256);
   *(void**)Data_custom_val(v) = malloc(256);
   return v;
}
