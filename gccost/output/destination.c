// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/destination.h"

#include "base/core.h"
#include "base/stream.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_vki.h"

static const HChar* pattern;
static HChar* path;
static Long first_pid, execs;

static Bool pattern_has_pid(void)
{
   for (const HChar* c = pattern; (c = VG_(strchr)(c, '%')) && c[1]; c += 2)
      if (c[1] == 'p')
         return True;
   return False;
}

// Before an extension if there is one, since KCachegrind adds up all files that start with a name.
static void add_to_name(const HChar* prefix, Long number)
{
   HChar* name = VG_(strrchr)(path, '/') + 1;
   HChar* extension = VG_(strrchr)(name, '.');
   if (!extension || extension == name || VG_(isdigit)(extension[1]))
      extension = name + VG_(strlen)(name);
   HChar* suffix = text_format(".%s%lld%s", prefix, number, extension);
   *extension = '\0';
   HChar* longer = text_format("%s%s", path, suffix);
   VG_(free)(suffix);
   VG_(free)(path);
   path = longer;
}

static void choose_path(void)
{
   VG_(free)(path);
   path = VG_(expand_file_name)("--gccost-out-file", pattern);
   if (stream_is_special_file(path))
      return;
   if (!destination_is_first_process() && !pattern_has_pid())
      add_to_name("", VG_(getpid)());
   if (execs > 0)
      add_to_name("exec", execs);
}

void destination_init(const HChar* new_pattern, const HChar* lineage)
{
   pattern = new_pattern;
   first_pid = VG_(getpid)();
   if (lineage) {
      HChar* rest;
      first_pid = VG_(strtoll10)(lineage, &rest);
      execs = *rest == ',' ? VG_(strtoll10)(rest + 1, NULL) : 0;
   }
   choose_path();

   // Refusing to start a successor would change what the program does.
   UWord error = lineage ? 0 : stream_check_path(path);
   if (error) {
      text_make_printable(path);
      VG_(fmsg)("cannot write the profile to %s: %s\n", path, core_error_text(error));
      VG_(exit)(1);
   }
}

void destination_after_fork(void)
{
   execs = 0;
   choose_path();
}

// The core passes these arguments on to a traced successor.
void destination_before_exec(void)
{
   HChar* option = text_format(LINEAGE_OPTION "=%lld,%lld", first_pid, execs + 1);
   FOR_EACH (HChar*, argument, VG_(args_for_valgrind)) {
      if (text_starts_with(*argument, LINEAGE_OPTION "=")) {
         *argument = option;
         return;
      }
   }
   VG_(addToXA)(VG_(args_for_valgrind), &option);
}

const HChar* destination_path(void)
{
   return path;
}

Bool destination_is_first_process(void)
{
   return VG_(getpid)() == first_pid;
}

void destination_announce(const HChar* list_path, const HChar* written_path)
{
   Int fd = VG_(fd_open)(list_path, VKI_O_WRONLY | VKI_O_APPEND, 0);
   if (fd < 0)
      return;
   HChar* entry = text_format("%d %s", VG_(getpid)(), written_path);
   VG_(write)(fd, entry, (Int)VG_(strlen)(entry) + 1);
   VG_(close)(fd);
   VG_(free)(entry);
}
