#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

struct wrapper {
   char* buffer;
   long id;
};
#define Wrapper(v) ((struct wrapper*)Data_custom_val(v))
static char closed[1000]; /* safety net, not part of the modelled binding */
static int armed;
static long second_frees;

static void conn_finalize_frees_again(value v)
{
   struct wrapper* w = Wrapper(v);
   if (w->buffer == NULL)
      return;
   if (closed[w->id]) {
      second_frees++;
      if (!armed)
         return;
   }
   free(w->buffer);
}
static struct custom_operations ops = {.identifier = "case.conn",
                                       .finalize = conn_finalize_frees_again};

value conn_open(value id)
{
   value v = caml_alloc_custom_mem(&ops, sizeof(struct wrapper), 256);
   Wrapper(v)->buffer = malloc(256);
   Wrapper(v)->id = Long_val(id);
   return v;
}

value conn_close_keeps_pointer(value v)
{
   free(Wrapper(v)->buffer); /* FAULT: the pointer stays in the block */
   closed[Wrapper(v)->id] = 1;
   return Val_unit;
}

value conn_close_clears_pointer(value v)
{
   free(Wrapper(v)->buffer);
   Wrapper(v)->buffer = NULL;
   closed[Wrapper(v)->id] = 1;
   return Val_unit;
}

value conn_arm_real_double_free(value unit)
{
   armed = 1;
   return Val_unit;
}
value conn_second_frees(value unit)
{
   return Val_long(second_frees);
}
