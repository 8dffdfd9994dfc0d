// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/custom.h>
#include <caml/mlvalues.h>
#include <stdlib.h>
#include <string.h>

value register_operations(value unit)
{
   struct custom_operations* operations = calloc(1, sizeof *operations);
   operations->identifier = strdup("made");
   operations->fixed_length = calloc(1, sizeof *operations->fixed_length);
   caml_register_custom_operations(operations);
   return unit;
}

value lose_name(value unit)
{
   char* volatile name = strdup("lost");
   name[0] = 'L';
   return unit;
}
