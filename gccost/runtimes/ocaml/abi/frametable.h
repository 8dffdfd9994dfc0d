// SPDX-License-Identifier: GPL-2.0-or-later
// The native compiler describes every point at which OCaml code can be stopped: each call, and each
// allocation's call of the collector. The tables are data, so they survive stripping.
#ifndef GCCOST_OCAML_FRAMETABLE_H
#define GCCOST_OCAML_FRAMETABLE_H

#include "base/support.h"

// A descriptor whose own bytes are known to be readable.
typedef struct {
   Addr return_address;
   UShort n_live;
   UChar n_blocks;           // 0 unless it allocates
   const UShort* live;       // even: an offset in the frame; odd: twice a register's number, plus 1
   const UChar* block_sizes; // in words with the header, less 2; the lowest address first
   const UInt* locations;    // NULL without -g; one for each block, or one for a call
} Descriptor;

// The strings are the program's own, and are known to end.
typedef struct {
   const HChar *function, *file;
   UInt line;
   Addr outer; // the location that this one was inlined into, or 0
} Location;

// Parses the descriptor at `address`. Returns the next one's address, or 0 if it cannot be read.
Addr frametable_parse(Addr address, Descriptor* descriptor);

// The innermost location of a block, or of a call for index 0. Returns 0 if there is none.
Addr frametable_location(const Descriptor* descriptor, UInt index);

Bool frametable_read_location(Addr address, Location* location);

#endif
