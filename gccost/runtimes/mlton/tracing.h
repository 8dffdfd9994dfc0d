// SPDX-License-Identifier: GPL-2.0-or-later
// Finds the words that live ML data holds, any of which may point to C memory.
//
// Pointers between objects are followed exactly, as MLton's collector follows them. Which plain
// words are pointers is not known, so all count. A value's pending finalizer holds it, and so keeps
// it live.
#ifndef GCCOST_MLTON_TRACING_H
#define GCCOST_MLTON_TRACING_H

#include "heap/graph.h"
#include "runtimes/stub_events.h"

// For walks while ML has stopped, in the collector or at its end. It finds no C memory.
extern const HeapGraph mlton_stopped_graph;

// GC_done is about to unmap the heap. If `is_needed`, what it holds is kept for later traces.
void mlton_trace_before_shutdown(Bool is_needed);

// As StubControl's `trace`.
Bool mlton_trace(const TraceVisitor* visitor);

#endif
