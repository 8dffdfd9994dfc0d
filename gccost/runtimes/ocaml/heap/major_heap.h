// SPDX-License-Identifier: GPL-2.0-or-later
// Remembers the source of every block in the major heap, until a cycle finds the block dead.
#ifndef GCCOST_OCAML_MAJOR_HEAP_H
#define GCCOST_OCAML_MAJOR_HEAP_H

#include "runtimes/heap_events.h"

void ocaml_major_heap_init(void);

void ocaml_major_heap_add(Addr header_address, UWord words, const Source* source, Bool is_direct,
                          Bool is_counted);

// Adds every block to an array of SourceCensus, and forgets none.
void ocaml_major_heap_census(XArray* sources, Bool (*is_live)(Addr header_address));

void ocaml_major_heap_forget(void);

#endif
