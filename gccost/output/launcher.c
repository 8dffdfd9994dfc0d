// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/launcher.h"

#include "base/core.h"
#include "runtimes/described/runtime.h"

#include "pub_tool_clientstate.h"

Bool launcher_is_running(void)
{
   static const HChar* const names[] = {"sh",     "ash",     "dash",    "bash",  "ksh",   "zsh",
                                        "fish",   "busybox", "make",    "gmake", "ninja", "ctest",
                                        "just",   "time",    "timeout", "xargs", "find",  "flock",
                                        "setsid", "dune",    "opam",    "esy"};
   const HChar* slash = VG_(strrchr)(VG_(args_the_exename), '/');
   for (UInt i = 0; i < COUNT_OF(names); i++)
      if (text_equals(slash ? slash + 1 : VG_(args_the_exename), names[i]))
         return True;
   HChar start[2];
   return !runtime_found() && core_read_at(core_program_descriptor(), start, sizeof start, 0) &&
          start[0] == '#' && start[1] == '!';
}

Bool launcher_only_execs(void)
{
   const HChar* const* first = array_begin(VG_(args_for_client));
   return first && text_equals(*first, "exec") && launcher_is_running();
}
