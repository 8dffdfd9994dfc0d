// SPDX-License-Identifier: GPL-2.0-or-later
// Which addresses are in OCaml's heaps.
#ifndef GCCOST_OCAML_HEAP_MAP_H
#define GCCOST_OCAML_HEAP_MAP_H

#include "base/support.h"

enum { HEAP_PAGE_BITS = 12, HEAP_PAGES = 1 << (USUAL_ADDRESS_BITS - HEAP_PAGE_BITS) };

// For each page, WHOLE_PAGE if it is all in one chunk of the heap, and otherwise how many overlap
// it. Generated code uses it as a first test.
enum { WHOLE_PAGE = 0x80 };
extern UChar ocaml_heap_pages[HEAP_PAGES];

// Whether a page has any of the heap. The audit adds those with OCaml's static data.
extern UChar ocaml_value_pages[HEAP_PAGES];

void ocaml_heap_map_init(void);
void ocaml_heap_map_add(Range chunk);
void ocaml_heap_map_remove(Addr start);

// Whether all of the bytes are in one chunk.
Bool ocaml_heap_holds(Addr start, SizeT size);

// The same for one word, and False unless it is aligned. To spare a branch, an impossible
// address is looked up as page 0, which is never in a heap.
ALWAYS_INLINE Bool ocaml_heap_holds_word(Addr address)
{
   const Addr possible = ((Addr)HEAP_PAGES << HEAP_PAGE_BITS) - sizeof(UWord);
   UChar use = ocaml_heap_pages[address >> HEAP_PAGE_BITS & -(UWord) !(address & ~possible)];
   return LIKELY(use % WHOLE_PAGE == 0) ? use / WHOLE_PAGE
                                        : ocaml_heap_holds(address, sizeof(UWord));
}

// Empty if the address is in none.
Range ocaml_heap_chunk_at(Addr address);

static inline Bool value_is_in_heap(UWord value)
{
   return value % sizeof(UWord) == 0 && ocaml_heap_holds_word(value - sizeof(UWord));
}

#endif
