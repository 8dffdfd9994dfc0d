// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static const char* doc;
value doc_length(value unit)
{
   return Val_long(strlen(doc));
}

value stub_bad(value s)
{
   doc = String_val(s); /* FAULT */
   return Val_unit;
}

value stub_good(value s)
{
   doc = strdup(String_val(s));
   return Val_unit;
}
