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

static UInt id_of(const HChar* path)
{
   UWord id;
   if (!VG_(lookupFM)(ids, NULL, &id, (UWord)path)) {
      const HChar* copy = VG_(strdup)("gccost.path", path);
      id = UNKNOWN_FILE + VG_(addToXA)(paths, &copy);
      VG_(addToFM)(ids, (UWord)copy, id);
   }
   return (UInt)id;
}

// Rewrites "/a/./b//../c.h" as "/a/c.h". Leading "../" must stay.
static void tidy(HChar* path)
{
   HChar *fixed = path + (*path == '/'), *end = fixed;
   for (const HChar* part = fixed; *part;) {
      SizeT length = VG_(strcspn)(part, "/");
      length += part[length] == '/';
      Bool is_parent = text_starts_with(part, "../");
      if (is_parent && end > fixed) {
         for (end--; end > fixed && end[-1] != '/';)
            end--;
      } else if (*part != '/' && !text_starts_with(part, "./")) {
         VG_(memmove)(end, part, length);
         end += length;
         fixed = is_parent ? end : fixed;
      }
      part += length;
   }
   *end = '\0';
}

UInt position_file_in(const HChar* directory, const HChar* name)
{
   Bool is_whole = *name == '/' || !*directory;
   HChar* path = is_whole ? text_format("%s", name) : text_format("%s/%s", directory, name);
   tidy(text_make_printable(path));
   UInt id = id_of(path);
   VG_(free)(path);
   return id;
}

UInt position_file_beside(UInt file, const HChar* its_name, const HChar* name)
{
   HChar *directory = text_format("%s", position_file_name(file)),
         *tail = text_format("%s", its_name);
   tidy(text_make_printable(tail));
   // "../src/main.ml" hides the directory's last part. Any will do for a name that leaves it too.
   const HChar* end = tail;
   for (; text_starts_with(end, "../") && text_starts_with(name, "../"); end += 3)
      name += 3;
   Word length = (Word)VG_(strlen)(directory) - (Word)VG_(strlen)(end);
   UInt id = UNKNOWN_FILE;
   if (length > 0 && directory[length - 1] == '/' && text_equals(directory + length, end)) {
      directory[length] = '\0';
      id = position_file_in(directory, name);
   }
   VG_(free)(directory);
   VG_(free)(tail);
   return id;
}

static void forget_recent(Binary* unloaded)
{
   recent.name = NULL;
}

void positions_init(void)
{
   paths = NEW_ARRAY(HChar*);
   ids = VG_(newFM)(VG_(malloc), "gccost.paths", VG_(free), compare_text_keys);
   id_of("???");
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
      recent.file = position_file_in(directory, name);
      recent.name = name;
      recent.directory = directory;
   }
   return (Position){recent.file, line};
}

const HChar* position_file_name(UInt file)
{
   return *(const HChar**)VG_(indexXA)(paths, file - UNKNOWN_FILE);
}
