// SPDX-License-Identifier: GPL-2.0-or-later
// Loads, runs and unloads each library that it is given.
#include <dlfcn.h>

int main(int argc, char** argv)
{
   for (int i = 1; i < argc; i++) {
      void* library = dlopen(argv[i], RTLD_LAZY);
      ((void (*)(void))dlsym(library, "plugin_main"))();
      dlclose(library);
   }
   return 0;
}
