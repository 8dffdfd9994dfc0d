// SPDX-License-Identifier: GPL-2.0-or-later
// Remembers the site of every block in the major heap, until a cycle finds the block dead.
#ifndef GCCOST_OCAML_MAJOR_HEAP_H
#define GCCOST_OCAML_MAJOR_HEAP_H

#include "base/support.h"

#include "base/support.h"

void ocaml_major_heap_init(void);

// Marshal.from_string and its kin allocate one large block, and cut it up into the blocks that they
// read. This gives each of those a record.
void ocaml_major_heap_split_records(void);

// Each time that a cycle's marking ends, dead blocks' records are dropped and the rest move.
ULong ocaml_markings_ended(void);

#endif
