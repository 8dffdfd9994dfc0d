// SPDX-License-Identifier: GPL-2.0-or-later
#include <stdlib.h>
#include <string.h>

#include <caml/custom.h>
#include <caml/intext.h>
#include <caml/mlvalues.h>

enum { SMALL = 100, LARGE = 4096 };

static struct custom_operations no_finaliser = {"buffer"};

static value wrap(char* memory, size_t size)
{
   value buffer = caml_alloc_custom_mem(&no_finaliser, sizeof memory, size);
   *(char**)Data_custom_val(buffer) = memory;
   return buffer;
}

value small_buffer(value unit)
{
   return wrap(calloc(1, SMALL), SMALL);
}

value scratch_for_output(value data)
{
   char* memory = calloc(1, LARGE);
   caml_output_value_to_block(data, Val_emptylist, memory, LARGE);
   return wrap(memory, LARGE);
}

value scratch_for_input(value text)
{
   char* memory = calloc(1, LARGE);
   memcpy(memory, String_val(text), caml_string_length(text));
   caml_input_value_from_block(memory, LARGE);
   return wrap(memory, LARGE);
}
