// SPDX-License-Identifier: GPL-2.0-or-later
// OCaml's heap as a graph (heap/graph.h), with the same roots as the collector's. A block is named
// by the address of its header.
#ifndef GCCOST_OCAML_GRAPH_H
#define GCCOST_OCAML_GRAPH_H

#include "heap/graph.h"
#include "runtimes/stub_events.h"

extern const HeapGraph ocaml_graph;

// How the next walks are to be made.
typedef struct {
   // The audit's, or NULL. With one, finalisers' closures are no roots: it adds them later, since
   // what only they hold is awaiting the collector.
   const TraceVisitor* visitor;
   // The running thread is leaving the collector or a stub, or entering a primitive, so its roots
   // are exact.
   Bool is_at_safe_point;
   UWord result; // the stub's, or the primitive's argument
} WalkSettings;

extern WalkSettings ocaml_walk;

void ocaml_graph_init(void);

// A clause, if the last walk has failed.
const HChar* ocaml_why_no_roots(void);

// These two reach a block if the word is one. The first tells the visitor of any other value.
void ocaml_reach_value(UWord value);
void ocaml_reach_if_block(UWord word);

#endif
