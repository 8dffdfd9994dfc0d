// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/source.h"

#include "engine/object.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_deduppoolalloc.h"

static DedupPoolAlloc* paths;

// Neighbouring instructions nearly always share a file.
static struct {
   const HChar *directory, *name;
   UInt file;
} recent;

static UInt intern(const HChar* path)
{
   Bool is_new;
   return VG_(allocStrDedupPA)(paths, path, &is_new);
}

static void forget_recent(Object* unloaded)
{
   recent.name = NULL;
}

void source_init(void)
{
   paths = VG_(newDedupPA)(4096, 1, VG_(malloc), "gccost.paths", VG_(free));
   UInt unknown = intern("???");
   tl_assert(unknown == UNKNOWN_FILE);
   objects_observe_unload(forget_recent);
}

Position source_position_of(Addr address)
{
   const HChar *name, *directory;
   UInt line;
   if (!VG_(get_filename_linenum)(VG_(current_DiEpoch)(), address, &name, &directory, &line) ||
       !*name)
      return (Position){UNKNOWN_FILE, 0};
   if (name != recent.name || directory != recent.directory) {
      Bool is_whole = *name == '/' || !*directory;
      HChar* path = is_whole ? text_format("%s", name) : text_format("%s/%s", directory, name);
      recent.file = intern(text_make_printable(path));
      recent.name = name;
      recent.directory = directory;
      VG_(free)(path);
   }
   return (Position){recent.file, line};
}

const HChar* source_file_name(UInt file)
{
   return VG_(indexEltNumber)(paths, file);
}

UInt source_file_count(void)
{
   return VG_(sizeDedupPA)(paths);
}
