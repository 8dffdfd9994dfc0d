// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/mlvalues.h>

value caml_embedded_stub(value i)
{
   return i;
}
