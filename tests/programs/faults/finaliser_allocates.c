// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static long closed;

static void drop_bad(value v)
{
   closed++;
   caml_copy_string("closed"); /* FAULT */
}
static struct custom_operations ops_bad = {"handle_bad", drop_bad};
value stub_bad(value unit)
{
   return caml_alloc_custom(&ops_bad, 8, 0, 1);
}

static void drop_good(value v)
{
   closed++;
}
static struct custom_operations ops_good = {"handle_good", drop_good};
value stub_good(value unit)
{
   return caml_alloc_custom(&ops_good, 8, 0, 1);
}
