// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/static_data.h"

#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/stub_watch.h"

static XArray* segments; // Range
static XArray* searched; // Bool, by binary id

// Ranges that overlap are equal, so that a range of one byte finds its segment.
static Int order_ranges(const void* a, const void* b)
{
   return (Int)compare_ranges(a, b);
}

const XArray* ocaml_static_data(void)
{
   if (!segments) {
      segments = NEW_ARRAY(Range);
      searched = NEW_ARRAY(Bool);
      VG_(setCmpFnXA)(segments, order_ranges);
      VG_(sortXA)(segments);
   }
   return segments;
}

void ocaml_static_data_add(const Binary* binary)
{
   ocaml_static_data();
   if (*ARRAY_SLOT(Bool, searched, binary->id))
      return;
   *ARRAY_SLOT(Bool, searched, binary->id) = True;
   for (Addr at = binary_address_of(binary, "caml_data_segments"); guest_pointer_at(at);
        at += sizeof(Range)) {
      Range segment = {guest_pointer_at(at), guest_pointer_at(at + sizeof(Addr))};
      if (segment.start >= segment.end ||
          !guest_is_readable(segment.start, segment.end - segment.start))
         continue;
      VG_(addToXA)(segments, &segment);
      stub_watch_add(segment, WATCH_RUNTIME);
      for (Addr page = VG_ROUNDDN(segment.start, SMALLEST_PAGE); page < segment.end;
           page += SMALLEST_PAGE)
         ocaml_value_pages[(page >> HEAP_PAGE_BITS) % HEAP_PAGES] = True;
   }
   VG_(sortXA)(segments);
}

Bool ocaml_is_static(Addr address)
{
   static Range recent;
   Word index;
   if (range_contains(recent, address))
      return True;
   if (!(*stub_watch_at(address) & WATCH_RUNTIME) ||
       !VG_(lookupXA)(ocaml_static_data(), &(Range){address, address + 1}, &index, NULL))
      return False;
   recent = *(const Range*)VG_(indexXA)(segments, index);
   return True;
}

Region ocaml_region_of(Addr address)
{
   if (range_contains(running_domain->minor_heap, address))
      return IN_MINOR_HEAP;
   if (ocaml_heap_holds(address, 1))
      return IN_MAJOR_HEAP;
   return ocaml_is_static(address) ? IN_STATIC_DATA : IN_C;
}
