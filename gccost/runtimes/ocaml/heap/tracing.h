// SPDX-License-Identifier: GPL-2.0-or-later
// Finds what is reachable, from the same roots as the collector, without disturbing the program.
#ifndef GCCOST_OCAML_TRACING_H
#define GCCOST_OCAML_TRACING_H

#include "runtimes/ocaml/heap/marks.h"
#include "runtimes/stub_events.h"

void ocaml_tracing_init(void);

// `visitor` may be NULL. Returns False, with nothing to release, if the roots cannot all be found.
// Otherwise ocaml_is_reachable answers until the trace is released. A trace with a visitor may
// start in any collection but a compaction.
Bool ocaml_trace(const TraceVisitor* visitor);
const HChar* ocaml_why_trace_failed(void);
void ocaml_trace_release(void);

// These extend a trace.
void ocaml_trace_from_root(Addr cell);
void ocaml_trace_from_data(Range words); // readable C memory, which may hold private roots
void ocaml_trace_finalisable(void);

#endif
