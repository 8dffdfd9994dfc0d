#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

struct request {
   value payload;
};

value request_run_leaks_root(value payload)
{
   struct request* r = malloc(sizeof *r);
   r->payload = payload;
   caml_register_generational_global_root(&r->payload); /* FAULT: never removed */
   return Field(r->payload, 0);
}

value request_run_removes_root(value payload)
{
   struct request* r = malloc(sizeof *r);
   r->payload = payload;
   caml_register_generational_global_root(&r->payload);
   value head = Field(r->payload, 0); /* an immediate */
   caml_remove_generational_global_root(&r->payload);
   free(r);
   return head;
}
