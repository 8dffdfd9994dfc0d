// SPDX-License-Identifier: GPL-2.0-or-later
// Follows OCaml's heap for runtimes/heap_events.h, on the versions whose layout is known.
#ifndef GCCOST_OCAML_HEAP_EVENTS_H
#define GCCOST_OCAML_HEAP_EVENTS_H

void ocaml_heap_events_init(void);

#endif
