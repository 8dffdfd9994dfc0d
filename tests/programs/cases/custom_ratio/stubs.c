#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

struct handle {
   long id;
   char pad[56];
};
#define Handle(v) (*(struct handle**)Data_custom_val(v))

static void handle_finalize(value v)
{
   free(Handle(v));
}
static struct custom_operations ops = {.identifier = "case.handle", .finalize = handle_finalize};

value handle_open_ratio_too_high(value id)
{
   value v = caml_alloc_custom(&ops, sizeof(struct handle*), 1, 500); /* FAULT */
   Handle(v) = malloc(sizeof(struct handle));
   Handle(v)->id = Long_val(id);
   return v;
}

value handle_open_sized(value id)
{
   value v = caml_alloc_custom_mem(&ops, sizeof(struct handle*), sizeof(struct handle));
   Handle(v) = malloc(sizeof(struct handle));
   Handle(v)->id = Long_val(id);
   return v;
}

value handle_id(value v)
{
   return Val_long(Handle(v)->id);
}
