// SPDX-License-Identifier: GPL-2.0-or-later
#define CAML_INTERNALS
#include <caml/mlvalues.h>
#include <caml/roots.h>
#include <caml/version.h>

// The addresses of three words in a row, every 8 MiB up to 8 GiB. In a list, one of them is a cell.
__asm__(".data\n"
        ".p2align 3\n"
        ".set address, 0\n"
        ".rept 1024\n"
        ".quad address, address + 8, address + 16\n"
        ".set address, address + (8 << 20)\n"
        ".endr\n"
        ".text");

static value slot = Val_unit;

#if OCAML_VERSION_MAJOR >= 5
static void scan(scanning_action act, scanning_action_flags flags, void* data, caml_domain_state* d)
{
   act(data, slot, &slot);
}
#else
static void scan(scanning_action act)
{
   act(slot, &slot);
}
#endif

value keep(value list)
{
   slot = list;
   caml_scan_roots_hook = scan;
   return Val_unit;
}
