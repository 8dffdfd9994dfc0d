// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

struct counter {
   long hits;
};
static struct custom_operations ops = {"counter"};
value hits(value v)
{
   return Val_long(((struct counter*)Data_custom_val(v))->hits);
}

value stub_bad(value unit)
{
   CAMLparam1(unit);
   CAMLlocal3(block, label, pair);
   block = caml_alloc_custom(&ops, sizeof(struct counter), 0, 1);
   struct counter* c = Data_custom_val(block);
   c->hits = 0;
   label = caml_copy_string("label");
   c->hits++; /* FAULT */
   pair = caml_alloc_tuple(2);
   Store_field(pair, 0, block);
   Store_field(pair, 1, label);
   CAMLreturn(pair);
}

value stub_good(value unit)
{
   CAMLparam1(unit);
   CAMLlocal3(block, label, pair);
   block = caml_alloc_custom(&ops, sizeof(struct counter), 0, 1);
   struct counter* c = Data_custom_val(block);
   c->hits = 0;
   label = caml_copy_string("label");
   c = Data_custom_val(block);
   c->hits++;
   pair = caml_alloc_tuple(2);
   Store_field(pair, 0, block);
   Store_field(pair, 1, label);
   CAMLreturn(pair);
}
