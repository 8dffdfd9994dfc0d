#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

struct parser {
   long state;
   char window[1016];
};
#define Parser(v) (*(struct parser**)Data_custom_val(v))
static long outstanding;

static void parser_finalize(value v)
{
   free(Parser(v));
   outstanding--;
}
static struct custom_operations leaky_ops = {.identifier = "case.parser.leaky"}; /* FAULT */
static struct custom_operations tidy_ops = {.identifier = "case.parser",
                                            .finalize = parser_finalize};

value parser_create_no_finaliser(value n)
{
   value v = caml_alloc_custom_mem(&leaky_ops, sizeof(struct parser*), sizeof(struct parser));
   Parser(v) = malloc(sizeof(struct parser));
   Parser(v)->state = Long_val(n);
   outstanding++;
   return v;
}

value parser_create_with_finaliser(value n)
{
   value v = caml_alloc_custom_mem(&tidy_ops, sizeof(struct parser*), sizeof(struct parser));
   Parser(v) = malloc(sizeof(struct parser));
   Parser(v)->state = Long_val(n);
   outstanding++;
   return v;
}

value parser_state(value v)
{
   return Val_long(Parser(v)->state);
}
value parser_outstanding(value unit)
{
   return Val_long(outstanding);
}
