#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

#define DOC_BYTES 65536
static char* doc;

value document_load(value unit)
{
   doc = malloc(DOC_BYTES);
   for (int i = 0; i < DOC_BYTES; i++)
      doc[i] = 'a' + i % 26;
   return Val_unit;
}

value document_copy_whole_string(value unit)
{
   return caml_alloc_initialized_string(DOC_BYTES, doc); /* FAULT */
}

value document_byte_at(value i)
{
   return Val_int(doc[Long_val(i)]);
}
