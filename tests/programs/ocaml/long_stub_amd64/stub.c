// SPDX-License-Identifier: GPL-2.0-or-later
// A stub with thousands of stores and no jump. The audit adds much code to each store.
#include <caml/mlvalues.h>

// Returns the x87 control word.
value save_often(value unit)
{
   static unsigned short state[256] __attribute__((aligned(16)));
   __asm__ volatile(".rept 200\n fxsave %0\n .endr" : "=m"(state));
   return Val_int(state[0]);
}
