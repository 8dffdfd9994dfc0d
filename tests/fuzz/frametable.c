// SPDX-License-Identifier: GPL-2.0-or-later
// The input is a run of descriptors, and is all the memory that the program has.
#include "runtimes/ocaml/abi/frametable.h"
#include "base/guest.h"
#include "fuzz.h"
#include "runtimes/ocaml/abi/versions.h"

static NSegment memory;
static OcamlVersion version;
Abi ocaml_abi = {.version = &version};

Bool VG_(am_is_valid_for_client)(Addr start, SizeT size, UInt protection)
{
   return size == 0 || (start >= memory.start && start + size - 1 <= memory.end);
}

const NSegment* VG_(am_find_nsegment)(Addr address)
{
   return address >= memory.start && address <= memory.end ? &memory : NULL;
}

static void read_locations(Addr address, Bool has_long_locations)
{
   version.has_long_locations = has_long_locations;
   Location location;
   for (; address && frametable_read_location(address, &location); address = location.outer) {
      read_text(location.function);
      read_text(location.file);
      tl_assert(location.outer == 0 || location.outer > address);
   }
}

int LLVMFuzzerTestOneInput(const UChar* bytes, SizeT size)
{
   memory = (NSegment){.start = (Addr)bytes, .end = (Addr)bytes + size - 1};
   Descriptor descriptor;
   for (Addr at = memory.start, next; (next = frametable_parse(at, &descriptor)); at = next) {
      tl_assert(next > at);
      read_bytes(descriptor.live, descriptor.n_live * sizeof *descriptor.live);
      read_bytes(descriptor.block_sizes, descriptor.n_blocks);
      for (UInt i = 0; i < VG_MAX(descriptor.n_blocks, 1); i++) {
         read_locations(frametable_location(&descriptor, i), False);
         read_locations(frametable_location(&descriptor, i), True);
      }
   }
   return 0;
}
