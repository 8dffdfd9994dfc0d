// SPDX-License-Identifier: GPL-2.0-or-later
// The containers as a graph. Its roots are the modules' globals and the frames' variables, and
// then, as the collector reasons, whatever has more references than the other containers account
// for.
#ifndef GCCOST_CPYTHON_GRAPH_H
#define GCCOST_CPYTHON_GRAPH_H

#include "heap/graph.h"

extern const HeapGraph python_graph;

// The address of the first of the interpreter's generations.
void python_graph_init(Addr generations);

// Calls `visit` with the record of each container in a list. Returns False if the list is broken.
Bool python_visit_list(Addr head, void (*visit)(UWord record));
Addr python_generation(UInt generation);

// The most words of a site that a walk found live, but in no global.
ULong python_most_local_words(UInt site);

#endif
