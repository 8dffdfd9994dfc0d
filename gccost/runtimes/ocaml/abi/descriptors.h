// SPDX-License-Identifier: GPL-2.0-or-later
// Finds frame descriptors by return address, in whichever binary holds the code.
#ifndef GCCOST_OCAML_DESCRIPTORS_H
#define GCCOST_OCAML_DESCRIPTORS_H

#include "engine/symbols/binary.h"
#include "runtimes/ocaml/abi/frametable.h"

// The first descriptor whose return address is in `range`.
Bool ocaml_descriptor_in(Range range, Descriptor* descriptor);

static inline Bool ocaml_descriptor_at(Addr return_address, Descriptor* descriptor)
{
   return ocaml_descriptor_in((Range){return_address, return_address + 1}, descriptor);
}

// Whether the instruction is the one that ends an allocation in OCaml code.
typedef enum { NO_ALLOCATION, DESCRIBED, UNDESCRIBED } Allocation;
Allocation ocaml_allocation_at(Addr instruction, UInt size, Descriptor* descriptor);

// A new array with the address of each compilation unit's table of one kind. A program has a
// symbol for a list of them; a plugin has only a symbol for each.
XArray* ocaml_unit_tables(const Binary* binary, const HChar* list, const HChar* kind);

#endif
