// SPDX-License-Identifier: GPL-2.0-or-later
// What is kept for each of OCaml's domains. OCaml 4 has one.
#ifndef GCCOST_OCAML_DOMAIN_H
#define GCCOST_OCAML_DOMAIN_H

#include "runtimes/heap_events.h"

// The spot of each allocation in a minor heap, found by the block's address. Blocks are at least
// 16 bytes apart. An address outside the heap is masked too, and so does no harm.
// A tag is the spot's address without its low bits, which are 0, and with two flags instead.
typedef UInt Tag;
enum {
   TAG_UNCOUNTED = 1, // while costs are not being counted
   TAG_BY_C = 2,      // where C code allocates
   TAG_SHIFT = SPOT_ALIGNMENT_BITS - 2,
   HEAP_TO_TAGS_SHIFT = 2, // from 16 bytes to a tag's 4
};
typedef struct {
   Tag* slots;
   UWord mask; // of byte offsets in `slots`
} Tags;

typedef struct {
   Reason reason; // REASON_UNKNOWN if no collection has been asked for
   Cause cause;
   Culprit culprit;
} Request;

typedef struct {
   Addr state;
   Range minor_heap;
   Tags tags;
   Addr young_ptr;      // as the collection in progress began
   Addr newest;         // the lowest block, during a census
   Addr inherited_from; // blocks from here up were allocated before a fork
   XArray* samples;     // for minor_heap.c
   Moment emptied;      // when the minor heap last was
   XArray* customs;     // for pressure.c
   Word next_custom;
   Request request;
   UWord heap_words; // of its part of the major heap
   Addr statistics;
   Bool is_ending; // its code has returned, and it is handing over its share of the GC's work
   Bool has_ended; // its state still points to a freed stack, until a new domain takes it
} Domain;

// The running thread's; a placeholder with state 0 if it has none. Generated code reads the tags.
extern Domain* running_domain;
extern Tags running_tags;

void ocaml_domains_init(void);

// Finds the running thread's domain again, and fits its tags to its minor heap.
void ocaml_domain_refresh(void);

// Domain*
const XArray* ocaml_domains(void);

UWord ocaml_heap_words(void);

// Of any domain.
Bool ocaml_is_in_minor_heap(Addr address);

ALWAYS_INLINE Tag* tags_slot(Tags tags, Addr header_address)
{
   return (Tag*)((Addr)tags.slots + (header_address >> HEAP_TO_TAGS_SHIFT & tags.mask));
}

// Valgrind keeps itself below 128 GiB, so that fits.
ALWAYS_INLINE Tag tag_of(const Spot* spot)
{
   return (Tag)((Addr)spot >> TAG_SHIFT);
}

ALWAYS_INLINE Spot* tag_spot(Tag tag)
{
   return (Spot*)((Addr)(tag & ~(TAG_UNCOUNTED | TAG_BY_C)) << TAG_SHIFT);
}

#endif
