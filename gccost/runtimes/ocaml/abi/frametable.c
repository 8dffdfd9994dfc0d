// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/abi/frametable.h"

#include "runtimes/ocaml/abi/versions.h"

enum { HAS_LOCATIONS = 1, ALLOCATES = 2, RETURNS_TO_C = 0xffff, FIXED_PART = 12 };

Addr frametable_parse(Addr address, Descriptor* descriptor)
{
   if (address % sizeof(Addr) != 0 || !guest_is_readable(address, FIXED_PART))
      return 0;
   UShort flags = *(const UShort*)(address + 8), n_live = *(const UShort*)(address + 10);
   *descriptor = (Descriptor){.return_address = *(const Addr*)address};
   Addr at = address + FIXED_PART;
   if (flags == RETURNS_TO_C)
      return VG_ROUNDUP(at, sizeof(Addr));

   descriptor->n_live = n_live;
   descriptor->live = (const UShort*)at;
   at += n_live * sizeof(UShort);
   if (flags & ALLOCATES) {
      if (!guest_is_readable(at, 1))
         return 0;
      descriptor->n_blocks = *(const UChar*)at;
      descriptor->block_sizes = (const UChar*)(at + 1);
      at += 1 + descriptor->n_blocks;
   }
   UInt n_locations = flags & ALLOCATES ? descriptor->n_blocks : 1;
   if (flags & HAS_LOCATIONS) {
      at = VG_ROUNDUP(at, sizeof(UInt));
      descriptor->locations = n_locations > 0 ? (const UInt*)at : NULL;
      at += n_locations * sizeof(UInt);
   }
   return guest_is_readable(address, at - address) ? VG_ROUNDUP(at, sizeof(Addr)) : 0;
}

Addr frametable_location(const Descriptor* descriptor, UInt index)
{
   const UInt* offset = descriptor->locations ? &descriptor->locations[index] : NULL;
   return offset && *offset ? (Addr)offset + *offset : 0;
}

static const HChar* text_at(Addr address)
{
   enum { LONGEST = 4096 };
   GuestWindow window = {0};
   for (Addr at = address; at < address + LONGEST && guest_window_covers(&window, at, 1); at++)
      if (*(const HChar*)at == '\0')
         return (const HChar*)address;
   return NULL;
}

// Two 32-bit words. The first says whether another location follows, and where the names are. The
// second holds the line; from 5.2 there is a longer form for positions that do not fit.
Bool frametable_read_location(Addr address, Location* location)
{
   if (address % sizeof(UInt) != 0 || !guest_is_readable(address, 2 * sizeof(UInt)))
      return False;
   UInt first = ((const UInt*)address)[0], second = ((const UInt*)address)[1];
   Bool has_long_form = ocaml_abi.version->has_long_locations;
   Bool is_long = has_long_form && second >> 31;
   Addr names = address + (first & 0x3fffffc);
   if (!guest_is_readable(names, sizeof(Int)))
      return False;
   location->function = text_at(names + (is_long ? 12 : 4));
   location->file = text_at(names + (Addr)(Long) * (const Int*)names);
   location->line = !has_long_form ? second >> 12 : is_long ? second >> 12 & 0x7ffff : second >> 19;
   location->outer = first & 1 ? address + 2 * sizeof(UInt) : 0;
   return location->function && location->file;
}
