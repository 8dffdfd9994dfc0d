// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/local_roots.h"

// `context` is the value, which becomes 0 once it is found.
static void compare(Addr cell, void* context)
{
   if (*(const UWord*)cell == *(UWord*)context)
      *(UWord*)context = 0;
}

Bool ocaml_is_in_local_root(UWord value)
{
   return !ocaml_local_roots_visit(compare, &value) || value == 0;
}
