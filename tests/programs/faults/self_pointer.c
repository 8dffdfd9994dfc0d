// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

/* The library remembers where its caller's struct is. */
struct stream {
   struct inner* inner;
   long total;
};
struct inner {
   struct stream* owner;
};
static void library_open(struct stream* s)
{
   s->total = 0;
   s->inner = malloc(sizeof *s->inner);
   s->inner->owner = s;
}
static void library_step(struct stream* s)
{
   s->inner->owner->total++;
}

static struct stream* stream(value v)
{
   return Wosize_val(v) == 1 ? *(struct stream**)v : (struct stream*)v;
}
value step(value v)
{
   library_step(stream(v));
   return Val_long(stream(v)->total);
}
value finish(value v)
{
   free(stream(v)->inner);
   if (Wosize_val(v) == 1)
      free(stream(v));
   return Val_unit;
}

value stub_bad(value unit)
{
   value v = caml_alloc(2, Abstract_tag); /* FAULT: it can move */
   library_open(stream(v));
   return v;
}

value stub_good(value unit)
{
   value v = caml_alloc(1, Abstract_tag);
   *(struct stream**)v = malloc(sizeof(struct stream));
   library_open(stream(v));
   return v;
}
