// SPDX-License-Identifier: GPL-2.0-or-later
// The audit's walks of the heap (StubControl, in runtimes/stub_events.h).
#ifndef GCCOST_OCAML_TRACING_H
#define GCCOST_OCAML_TRACING_H

#include "runtimes/stub_events.h"

void ocaml_tracing_init(void);

// Returns False if the roots cannot all be found. It may start in any collection but a compaction.
Bool ocaml_trace(const TraceVisitor* visitor);
const HChar* ocaml_why_trace_failed(void);

// These extend a trace.
void ocaml_trace_from_root(Addr cell);
void ocaml_trace_from_data(Range words); // readable C memory, which may hold private roots
void ocaml_trace_finalisable(void);

#endif
