// SPDX-License-Identifier: GPL-2.0-or-later
#include "includes.h"

static struct {
   value handler;
   int rooted;
} hub;
value fire(value n)
{
   return caml_callback(hub.handler, n);
}

value stub_bad(value f)
{
   hub.handler = f; /* FAULT */
   return Val_unit;
}

value stub_good(value f)
{
   hub.handler = f;
   if (!hub.rooted++)
      caml_register_global_root(&hub.handler);
   return Val_unit;
}
