// SPDX-License-Identifier: GPL-2.0-or-later
// Runs an OCaml program to its end, and frees its heap.
#include <caml/callback.h>

int main(int argc, char** argv)
{
   caml_startup(argv);
   caml_shutdown();
   return 0;
}
