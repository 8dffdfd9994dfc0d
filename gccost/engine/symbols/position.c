// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/symbols/position.h"

#include "engine/symbols/binary.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_wordfm.h"

static XArray* paths; // const HChar*, by id
static WordFM* ids;   // by path

// Neighbouring instructions nearly always share a file.
static struct {
   const HChar *directory, *name;
   UInt file;
} recent;

UInt position_file_id(const HChar* path)
{
   UWord id;
   if (!VG_(lookupFM)(ids, NULL, &id, (UWord)path)) {
      const HChar* copy = VG_(strdup)("gccost.path", path);
      id = UNKNOWN_FILE + VG_(addToXA)(paths, &copy);
      VG_(addToFM)(ids, (UWord)copy, id);
   }
   return (UInt)id;
}

static void forget_recent(Binary* unloaded)
{
   recent.name = NULL;
}

void positions_init(void)
{
   paths = NEW_ARRAY(HChar*);
   ids = VG_(newFM)(VG_(malloc), "gccost.paths", VG_(free), compare_text_keys);
   position_file_id("???");
   binaries_observe_unload(forget_recent);
}

Position position_of(Addr address)
{
   const HChar *name, *directory;
   UInt line;
   if (!VG_(get_filename_linenum)(VG_(current_DiEpoch)(), address, &name, &directory, &line) ||
       !*name)
      return (Position){UNKNOWN_FILE, 0};
   if (name != recent.name || directory != recent.directory) {
      Bool is_whole = *name == '/' || !*directory;
      HChar* path = is_whole ? text_format("%s", name) : text_format("%s/%s", directory, name);
      recent.file = position_file_id(text_make_printable(path));
      recent.name = name;
      recent.directory = directory;
      VG_(free)(path);
   }
   return (Position){recent.file, line};
}

const HChar* position_file_name(UInt file)
{
   return *(const HChar**)VG_(indexXA)(paths, file - UNKNOWN_FILE);
}
