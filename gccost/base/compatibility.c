// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/compatibility.h"

#include "base/core.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"

// Neither the launcher nor the preloaded library states a version. Each stock tool holds the line
// that --version prints.
#define STOCK_TOOL "none-" PLATFORM
#define LINE_START "valgrind-"
#define VERSION_CHARACTERS "0123456789.ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define HOW_TO_REBUILD                                                                             \
   "To rebuild it, run 'opam reinstall gccost', or ./configure and 'make install' in its source; " \
   "PKG_CONFIG_PATH chooses among several Valgrinds."

enum { LONGEST_LINE = 48, CHUNK_SIZE = 1 << 16 };

// `text` ends with a NUL, after its `size` bytes. Returns a new string, or NULL.
static HChar* version_in_text(const HChar* text, SizeT size)
{
   for (const HChar* at = text; at < text + size; at++) {
      if (*at != LINE_START[0] || !text_starts_with(at, LINE_START))
         continue;
      const HChar* start = at + VG_(strlen)(LINE_START);
      SizeT length = VG_(strspn)(start, VERSION_CHARACTERS);
      if (VG_(isdigit)(*start) && start[length] == '\n') {
         HChar* version = text_format("%s", start);
         version[length] = '\0';
         return version;
      }
   }
   return NULL;
}

static HChar* version_in_file(const HChar* path, ULong size)
{
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
   if (fd < 0)
      return NULL;
   HChar *chunk = VG_(malloc)("gccost.compatibility", CHUNK_SIZE + 1), *version = NULL;
   for (ULong offset = 0; offset < size && !version; offset += CHUNK_SIZE - LONGEST_LINE) {
      SizeT length = VG_MIN(size - offset, CHUNK_SIZE);
      if (!core_read_at(fd, chunk, length, offset))
         break;
      chunk[length] = '\0';
      version = version_in_text(chunk, length);
   }
   VG_(free)(chunk);
   VG_(close)(fd);
   return version;
}

// The version of a folder of tools, as a new string, if it is known to be another.
static HChar* other_version_in(const HChar* folder)
{
   static struct vg_stat last; // usually, both folders lead to one file
   struct vg_stat status;
   HChar *path = text_format("%s/" STOCK_TOOL, folder), *version = NULL;
   if (!sr_isError(VG_(stat)(path, &status)) &&
       (status.dev != last.dev || status.ino != last.ino)) {
      last = status;
      version = version_in_file(path, status.size);
   }
   VG_(free)(path);
   if (version && !text_equals(version, BUILT_FOR_VALGRIND))
      return version;
   VG_(free)(version);
   return NULL;
}

void compatibility_check(void)
{
   HChar* version = other_version_in(VG_(libdir));
   if (version) {
      VG_(fmsg)
      ("gccost was built for Valgrind %s, but %s is of Valgrind %s. %s\n", BUILT_FOR_VALGRIND,
       VG_(libdir), version, HOW_TO_REBUILD);
      VG_(exit)(1);
   }

   const HChar* launcher = core_launcher();
   HChar* folder = text_format("%s/../libexec/valgrind", VG_(dirname)(launcher));
   version = other_version_in(folder);
   if (version) {
      VG_(umsg)
      ("Warning: gccost was built for Valgrind %s, and runs as that, but %s is %s.\n",
       BUILT_FOR_VALGRIND, launcher, version);
      VG_(umsg)("%s\n", HOW_TO_REBUILD);
   }
   VG_(free)(version);
   VG_(free)(folder);
}
