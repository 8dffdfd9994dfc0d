// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/positions.h"

#include "runtimes/mlton/layout.h"

#include "pub_tool_wordfm.h"

enum { AMBIGUOUS = 0 };

static WordFM* by_name; // Position*, or AMBIGUOUS

// It cuts the text up.
static void add_source_name(HChar* text)
{
   HChar *file = VG_(strchr)(text, ' '), *line = VG_(strrchr)(text, ' ');
   if (file == line)
      return;
   *file++ = *line++ = '\0';
   const HChar* name = VG_(strrchr)(text, '.') ? VG_(strrchr)(text, '.') + 1 : text;
   UWord key;
   if (VG_(lookupFM)(by_name, &key, NULL, (UWord)name)) {
      VG_(addToFM)(by_name, key, AMBIGUOUS);
      return;
   }
   Position* position = NEW(Position);
   *position = (Position){position_file_in("", file), (UInt)VG_(strtoull10)(line, NULL)};
   VG_(addToFM)(by_name, (UWord)text_format("%s", name), (UWord)position);
}

static void read_source_names(void)
{
   by_name = VG_(newFM)(VG_(malloc), "gccost.sources", VG_(free), compare_text_keys);
   const Symbol* table = binary_find_symbol(mlton_layout.runtime, "sourceNames");
   Range names = table ? mlton_variable(table) : (Range){0};
   for (Addr at = names.start; at < names.end; at += sizeof(Addr)) {
      const HChar* text = guest_text(guest_pointer_at(at));
      HChar* copy = text_format("%s", text ? text : "");
      add_source_name(copy);
      VG_(free)(copy);
   }
}

// main_0 is the top level, whatever the program calls its own functions.
void mlton_find_position(Function* function)
{
   if (!by_name)
      read_source_names();
   HChar *name = text_format("%s", function->name), *number = VG_(strrchr)(name, '_');
   const Position* position;
   if (number && !text_equals(name, "main_0")) {
      *number = '\0';
      if (VG_(lookupFM)(by_name, NULL, (UWord*)&position, (UWord)name) && position)
         function->position = *position;
   }
   VG_(free)(name);
}
