// SPDX-License-Identifier: GPL-2.0-or-later
// Starts an OCaml program that is linked in, or that is in the library named by its argument.
#include <dlfcn.h>

extern void caml_startup(char** argv) __attribute__((weak));

int main(int argc, char** argv)
{
   if (argc == 1) {
      caml_startup(argv);
      return 0;
   }
   void* library = dlopen(argv[1], RTLD_NOW);
   ((void (*)(char**))dlsym(library, "caml_startup"))(argv);
#ifdef STAYS_OPEN
   return 0;
#else
   return dlclose(library);
#endif
}
