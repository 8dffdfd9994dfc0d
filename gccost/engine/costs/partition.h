// SPDX-License-Identifier: GPL-2.0-or-later
// Keeps each thread's costs apart, at no cost to a run that does not ask for it.
//
// With --separate-threads=yes, each thread counts in a lane of its own (counters.h). Edges stay
// shared. An edge's cost is noted when a thread first uses it, and what the edge has gained by the
// time that another thread runs is the first thread's portion.
#ifndef GCCOST_PARTITION_H
#define GCCOST_PARTITION_H

#include "engine/stacks/edge.h"

typedef struct {
   ULong calls;
   Cost cost;
} Portion;

extern Bool partition_is_on;

// Call it before the program starts.
void partition_turn_on(void);

// These three are for the engine, while the partition is on.
void partition_select(ThreadId tid);
void partition_use_edge(Edge* edge);
void partition_charge_spot(const Spot* spot, const Cost* late_cost);

// Brings the portions up to date. Like partition_zero, it needs every frame to be suspended.
void partition_settle(void);
void partition_zero(ThreadId tid);

Bool partition_has_thread(ThreadId tid);
Bool partition_has_several_threads(void);

// In a forked child, after zeroing.
void partition_keep_only(ThreadId survivor);

// A thread's part of an edge, or of a spot's late cost. Caused cost belongs to no thread.
Portion partition_share(ThreadId tid, const void* edge_or_spot);

#endif
