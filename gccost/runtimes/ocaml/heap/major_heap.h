// SPDX-License-Identifier: GPL-2.0-or-later
// Remembers the site of every block in the major heap, until a cycle finds the block dead.
#ifndef GCCOST_OCAML_MAJOR_HEAP_H
#define GCCOST_OCAML_MAJOR_HEAP_H

#include "runtimes/heap_events.h"

void ocaml_major_heap_init(void);

void ocaml_major_heap_add(Addr header_address, UWord words, const Site* site, Bool is_direct,
                          Bool is_counted);

// Adds every block to an array of SiteCensus, and forgets none.
void ocaml_major_heap_census(XArray* sites, Bool (*is_live)(Addr header_address));

void ocaml_major_heap_forget(void);

#endif
