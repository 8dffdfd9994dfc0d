// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value n)
{
   return caml_copy_string("version");
}

value stub_good(value n)
{
   return caml_copy_string("version");
}
