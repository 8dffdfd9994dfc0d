// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

value stub_bad(value unit)
{
   int flags = 6;
   return flags; /* FAULT */
}

value stub_good(value unit)
{
   int flags = 6;
   return Val_int(flags);
}
