// SPDX-License-Identifier: GPL-2.0-or-later
// A copy of all costs so far, summed by source line. Frames may be open, and the program may go on.
#ifndef GCCOST_SNAPSHOT_H
#define GCCOST_SNAPSHOT_H

#include "engine/costs/cost.h"
#include "engine/symbols/naming.h"

#include "pub_tool_threadstate.h"

// Self cost if there is no callee, and otherwise the inclusive cost of the calls to it.
typedef struct {
   Position position;
   Addr address; // as linked; 0 unless costs are kept by instruction
   const Function* callee;
   ULong calls;
   Cost cost;
} LineCost;

typedef struct {
   const Function* function;
   UInt number; // dense, from 1; 0 if the function has no part in the snapshot
   ULong calls;
   ULong inclusive_ir;
   XArray* lines; // LineCost, by file and line; the function's own file first
} FunctionCost;

typedef struct {
   ThreadId thread;
   Bool is_by_instruction;
   Cost total;
   Cost roles[N_ROLES];
   UInt n_functions;
   FunctionCost* functions; // by id
   Name* names;             // by id
} Snapshot;

// `thread` is VG_INVALID_THREADID unless threads are kept apart (partition.h).
Snapshot* snapshot_take(NameDecoder decode, ThreadId thread, Bool by_instruction);
void snapshot_free(Snapshot* snapshot);

// The sum over the collector's phases, or over the mutator's parts.
Cost snapshot_side(const Snapshot* snapshot, Bool collector);

// Starts costs and call counts again from zero. `thread` is as above.
void snapshot_zero_costs(ThreadId thread);

#endif
