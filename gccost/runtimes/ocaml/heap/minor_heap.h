// SPDX-License-Identifier: GPL-2.0-or-later
// Tags each young block with its spot, and sums the minor heap by site when it is collected.
//
// Summing afterwards is exact, and cheaper than counting each allocation. A block without a tag was
// allocated together with the one below it: by one instruction, as for `Some (x, y)`, or by
// Marshal.
#ifndef GCCOST_OCAML_MINOR_HEAP_H
#define GCCOST_OCAML_MINOR_HEAP_H

#include "runtimes/heap_events.h"
#include "runtimes/ocaml/heap/domain.h"

void ocaml_minor_heap_init(void);

// Call it once promotion is over. Fills `young` with YoungWords.
void ocaml_minor_heap_collected(Domain* domain, XArray* young);

// Shows the survey each block that is now in a minor heap.
void ocaml_minor_heap_count(void);

void ocaml_minor_heap_forget(void);

#endif
