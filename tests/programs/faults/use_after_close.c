// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

struct conn {
   char message[64];
};
#define Conn(v) (*(struct conn**)Data_custom_val(v))
static void drop(value v)
{
   free(Conn(v));
}
static struct custom_operations ops = {"conn", drop};
value make(value unit)
{
   value v = caml_alloc_custom_mem(&ops, sizeof(void*), sizeof(struct conn));
   Conn(v) = malloc(sizeof(struct conn));
   strcpy(Conn(v)->message, "closed");
   return v;
}

value stub_bad(value v)
{
   char* volatile message = Conn(v)->message;
   free(Conn(v));
   Conn(v) = NULL;
   return caml_copy_string(message); /* FAULT */
}

value stub_good(value v)
{
   char message[64];
   strcpy(message, Conn(v)->message);
   free(Conn(v));
   Conn(v) = NULL;
   return caml_copy_string(message);
}
