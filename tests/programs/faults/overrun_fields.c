// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value name)
{
   value image = caml_alloc(3, 0); /* FAULT: four fields follow */
   for (int i = 0; i < 4; i++)
      Store_field(image, i, Val_int(i));
   return image;
}

value stub_good(value name)
{
   value image = caml_alloc(4, 0);
   for (int i = 0; i < 4; i++)
      Store_field(image, i, Val_int(i));
   return image;
}
