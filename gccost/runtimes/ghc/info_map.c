// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ghc/info_map.h"

#include "base/guest.h"

#include "pub_tool_seqmatch.h"
#include "pub_tool_wordfm.h"

// All but the second are offsets in the module's strings.
typedef struct {
   UInt name, closure_type, type, label, file, span;
} Entry;

typedef struct {
   Addr next;
   UWord is_compressed, count;
   const Addr* tables;
   const Entry* entries;
   UWord entries_bytes;
   const HChar* strings;
   UWord strings_bytes;
   UInt unit, module;
} ModuleMap;

typedef struct {
   const ModuleMap* map;
   const Entry* entry;
} Found;

static WordFM* by_table; // Found*

static Bool is_sound(const ModuleMap* map)
{
   return guest_is_readable((Addr)map, sizeof *map) && !map->is_compressed &&
          map->count >> 32 == 0 && map->entries_bytes == map->count * sizeof(Entry) &&
          map->module < map->strings_bytes &&
          guest_is_readable((Addr)map->tables, map->count * sizeof(Addr)) &&
          guest_is_readable((Addr)map->entries, map->entries_bytes) &&
          guest_is_readable((Addr)map->strings, map->strings_bytes) &&
          map->strings[map->strings_bytes - 1] == '\0';
}

static void read_maps(const Binary* binary)
{
   by_table = VG_(newFM)(VG_(malloc), "gccost.provenance", VG_(free), NULL);
   FOR_EACH (const Symbol, symbol, binary->image.symbols) {
      const ModuleMap* map = (const ModuleMap*)(symbol->address + binary->bias);
      if (symbol->is_code || !VG_(string_match)("*_ipe_buf", symbol->name) || !is_sound(map))
         continue;
      Found* found = VG_(calloc)("gccost.provenance", map->count + 1, sizeof(Found));
      for (UWord i = 0; i < map->count; i++) {
         found[i] = (Found){map, &map->entries[i]};
         VG_(addToFM)(by_table, map->tables[i], (UWord)&found[i]);
      }
   }
}

static const HChar* text_at(const ModuleMap* map, UInt offset)
{
   return offset < map->strings_bytes ? map->strings + offset : "";
}

// A span is like "7:3-12", or "(7,3)-(9,20)".
Bool ghc_find_provenance(const Binary* binary, Addr info, Provenance* provenance)
{
   const Found* found;
   if (!by_table)
      read_maps(binary);
   if (!VG_(lookupFM)(by_table, NULL, (UWord*)&found, info) || !is_sound(found->map))
      return False;
   const ModuleMap* map = found->map;
   const HChar *span = text_at(map, found->entry->span), *file = text_at(map, found->entry->file);
   UInt line = (UInt)VG_(strtoull10)(span + (span[0] == '('), NULL);
   if (line == 0 || !file[0])
      return False;
   *provenance = (Provenance){text_at(map, map->module),
                              text_at(map, found->entry->label),
                              {position_file_in("", file), line}};
   return True;
}
