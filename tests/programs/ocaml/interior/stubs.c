// SPDX-License-Identifier: GPL-2.0-or-later
#include <caml/alloc.h>
#include <caml/mlvalues.h>
#include <stdlib.h>

value make_kept(value unit)
{
   return caml_copy_nativeint((intnat)calloc(1, 100));
}

// Neighbours are aligned differently, so one's first field shares 16 bytes with its header.
value crash(value pairs)
{
#ifdef __aarch64__
   __asm__ volatile("ldp x2, x3, [%0, 8]; add x2, x2, 8; add x3, x3, 8; udf 0"
                    :
                    : "r"(pairs)
                    : "x2", "x3");
#else
   __asm__ volatile("mov 8(%0), %%rcx; mov 16(%0), %%rdx; add $8, %%rcx; add $8, %%rdx; ud2"
                    :
                    : "D"(pairs)
                    : "rcx", "rdx");
#endif
   return Val_unit;
}
