// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/verbose.h"

#include "engine/bindings.h"
#include "output/analysis.h"

static void print_runtime(const Runtime* runtime)
{
   HChar* path = text_make_printable(text_format("%s", runtime->binary->path));
   VG_(dmsg)
   ("gccost: runtime %s, version %s, mode %s, in %s\n", runtime->description->title,
    runtime->version ? runtime->version : "unknown", runtime->mode ? runtime->mode : "unknown",
    path);
   VG_(dmsg)
   ("  %s%s%s%s\n", runtime->is_measured ? "measured" : "not measured",
    runtime->is_attached ? ", with its module" : "", runtime->is_set_aside ? ", set aside" : "",
    runtime == runtime_found() ? ", the program's own" : "");
   VG_(free)(path);
}

void verbose_print(void)
{
   if (!runtime_found())
      VG_(dmsg)("gccost: no runtime was recognised\n");
   FOR_EACH (const Runtime*, runtime, runtimes_all())
      print_runtime(*runtime);
   FOR_EACH (const Analysis*, analysis, analyses_all()) {
      const HChar* why_off = (*analysis)->why_off ? (*analysis)->why_off() : NULL;
      VG_(dmsg)
      ("gccost: analysis %s: %s%s\n", (*analysis)->name, why_off ? "off; " : "on",
       why_off ? why_off : "");
   }
   bindings_print();
}
