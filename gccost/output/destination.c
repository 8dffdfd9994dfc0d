// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/destination.h"

#include "base/core.h"
#include "output/process.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_options.h"
#include "pub_tool_vki.h"

enum { PID_MARK = '\1' }; // stands for %p in the template, in which % is an ordinary character

static DestinationOptions given;

static HChar* template_of(const HChar* pattern)
{
   HChar *marked = text_format("%s", pattern), *to = marked;
   for (const HChar* from = pattern; *from; from++) {
      if (from[0] == '%' && from[1] == 'p') {
         *to++ = PID_MARK;
         from++;
         continue;
      }
      if (from[0] == '%' && from[1] == '%')
         *to++ = *from++;
      *to++ = *from;
   }
   *to = '\0';
   HChar* template = VG_(expand_file_name)("--gccost-out-file", marked);
   VG_(free)(marked);
   return template;
}

// Replaces `length` characters at `at` by `text`. Frees both strings, and returns a new one.
static HChar* splice(HChar* path, HChar* at, SizeT length, HChar* text)
{
   HChar* rest = text_format("%s", at + length);
   *at = '\0';
   HChar* whole = text_format("%s%s%s", path, text, rest);
   VG_(free)(path);
   VG_(free)(text);
   VG_(free)(rest);
   return whole;
}

// Before an extension if there is one, since KCachegrind adds up all files that start with a name.
static HChar* add_to_name(HChar* path, const HChar* prefix, Long number)
{
   HChar* name = VG_(strrchr)(path, '/') + 1;
   HChar* extension = VG_(strrchr)(name, '.');
   if (!extension || extension == name || VG_(isdigit)(extension[1]))
      extension = name + VG_(strlen)(name);
   return splice(path, extension, 0, text_format(".%s%lld", prefix, number));
}

HChar* destination_path(FileId file)
{
   HChar *path = text_format("%s", given.template), *mark;
   while ((mark = VG_(strchr)(path, PID_MARK)))
      path = splice(path, mark, 1, text_format("%d", file.pid));
   if (stream_is_special_file(path))
      return path;
   if (file.pid != process.first_pid && !VG_(strchr)(given.template, PID_MARK))
      path = add_to_name(path, "", file.pid);
   if (given.follows_first_process && file.is_replaced)
      path = add_to_name(path, "before", file.execs + 1);
   else if (!given.follows_first_process && file.execs > 0)
      path = add_to_name(path, "exec", file.execs);
   if (file.dump > 0)
      path = splice(path, path + VG_(strlen)(path), 0, text_format(".%u", file.dump));
   if (file.thread > 0)
      path = splice(path, path + VG_(strlen)(path), 0, text_format("-%02u", file.thread));
   return path;
}

void destination_init(DestinationOptions options)
{
   given = options;
   if (!given.template || !VG_(strchr)(given.template, '/'))
      given.template = template_of(given.pattern);

   // Refusing to start a successor would change what the program does.
   HChar* path = destination_path((FileId){process.pid});
   UWord error = process.execs > 0 ? 0 : stream_check_path(path);
   if (error) {
      text_make_printable(path);
      VG_(fmsg)("cannot write the profile to %s: %s\n", path, core_error_text(error));
      VG_(exit)(1);
   }
   VG_(free)(path);
}

void destination_pass_on(void)
{
   core_pass_on(text_format(TEMPLATE_OPTION "=%s", given.template));
}

Bool destination_follows_first_process(void)
{
   return given.follows_first_process;
}

Bool destination_has_list(void)
{
   return given.list_file != NULL;
}

void destination_announce(FileId file)
{
   Int fd = given.list_file ? VG_(fd_open)(given.list_file, VKI_O_WRONLY | VKI_O_APPEND, 0) : -1;
   if (fd < 0)
      return;
   HChar *path = destination_path(file), *entry = text_format("%d %s", file.pid, path);
   VG_(write)(fd, entry, (Int)VG_(strlen)(entry) + 1);
   VG_(close)(fd);
   VG_(free)(entry);
   VG_(free)(path);
}
