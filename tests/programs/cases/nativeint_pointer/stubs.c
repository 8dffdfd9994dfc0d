#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

struct cursor {
   long pos;
   char row[504];
};
static long outstanding;

value cursor_new_nativeint_never_freed(value n)
{
   struct cursor* c = malloc(sizeof *c); /* FAULT: nobody frees it */
   c->pos = Long_val(n);
   outstanding++;
   return caml_copy_nativeint((intnat)c);
}

value cursor_new_nativeint_freed_by_hand(value n)
{
   struct cursor* c = malloc(sizeof *c);
   outstanding++;
   c->pos = Long_val(n);
   return caml_copy_nativeint((intnat)c);
}

value cursor_new_naked_pointer(value n)
{
   struct cursor* c = malloc(sizeof *c);
   c->pos = Long_val(n);
   outstanding++;
   return (value)c; /* FAULT: not an OCaml value */
}

value cursor_pos(value v)
{
   return Val_long(((struct cursor*)Nativeint_val(v))->pos);
}
value cursor_pos_naked(value v)
{
   return Val_long(((struct cursor*)v)->pos);
}
value cursor_free(value v)
{
   free((void*)Nativeint_val(v));
   outstanding--;
   return Val_unit;
}
value cursor_outstanding(value unit)
{
   return Val_long(outstanding);
}
