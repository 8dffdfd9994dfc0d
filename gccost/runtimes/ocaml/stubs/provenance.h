// SPDX-License-Identifier: GPL-2.0-or-later
// Where a pointer into OCaml's heap came from, and when. A stale copy of a value has the same bits
// as one that was read again from its root, so C code's registers and memory each have a shadow
// that tells them apart (shadow.h, cells.h).
//
// A call of a stub is cut into *epochs* by the calls that may collect. A pointer is *born* as an
// argument, a result of the runtime, a field, or the contents of a root. It is good until that
// epoch ends, whether or not a collection runs.
//
// A provenance is one word: an epoch, a block, and a count of 1. That of anything but a pointer
// is 0. The provenance of a sum or a difference is the sum or the difference of the operands', so
// `p + 8` has that of `p`, `end - start` has none, and `fresh + (end - start)` is fresh in
// whichever order the compiler adds them.
#ifndef GCCOST_OCAML_PROVENANCE_H
#define GCCOST_OCAML_PROVENANCE_H

#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/ocaml/stubs/static_data.h"

typedef UWord Provenance;

enum { PROVENANCE_COUNT = 7, PROVENANCE_EPOCH_SHIFT = 37 };

// The value that it points into, or 0 if that is not known. Addresses have 37 bits.
#define PROVENANCE_BLOCK ((1UL << PROVENANCE_EPOCH_SHIFT) - 8)

extern Provenance ocaml_latest_epoch;

// An epoch is written as the provenance of a pointer that is born in it, with no block.
ALWAYS_INLINE Provenance epoch_begin(void)
{
   return ocaml_latest_epoch += 1UL << PROVENANCE_EPOCH_SHIFT;
}

ALWAYS_INLINE Bool provenance_is_pointer(Provenance provenance)
{
   return (provenance & PROVENANCE_COUNT) == 1;
}

ALWAYS_INLINE Provenance provenance_epoch(Provenance provenance)
{
   return provenance & ~PROVENANCE_BLOCK;
}

ALWAYS_INLINE Bool provenance_is_stale(Provenance provenance, Provenance epoch)
{
   return provenance_epoch(provenance) != epoch && provenance_is_pointer(provenance);
}

ALWAYS_INLINE Addr provenance_block(Provenance provenance)
{
   return provenance_is_pointer(provenance) ? provenance & PROVENANCE_BLOCK : 0;
}

// C's own memory may share a page with the heap, and strlen may stray from the one into the other.
ALWAYS_INLINE Bool points_to_values(UWord word)
{
   UWord page = word >> HEAP_PAGE_BITS;
   return page < HEAP_PAGES && ocaml_value_pages[page] &&
          (LIKELY(ocaml_heap_pages[page] == WHOLE_PAGE) || ocaml_region_of(word) != IN_C);
}

// For a word that is a value if it is in the heap at all.
ALWAYS_INLINE Provenance provenance_of_value(UWord word, Provenance epoch)
{
   return word % sizeof(UWord) == 0 && points_to_values(word) ? epoch | word : 0;
}

#endif
