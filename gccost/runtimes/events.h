// SPDX-License-Identifier: GPL-2.0-or-later
// What a runtime tells of foreign calls, in terms that fit any runtime.
#ifndef GCCOST_EVENTS_H
#define GCCOST_EVENTS_H

#include "engine/edge.h"

// A managed value whose raw contents a stub has filled, so that they may point to C memory.
typedef struct {
   const Function* stub;
   ULong call_began; // by counters_clock
   Range contents;   // readable
   Bool declares_ratio;
   ULong declared_bytes; // of outside memory, unless it declares a ratio
} Carrier;

typedef struct {
   // The runtime can tell of calls to foreign code.
   void (*foreign_calls_begin)(void);
   // The edge is a call from managed code to a stub.
   void (*stub_edge)(const Edge* edge);
   // Returns whether the carrier turned out to hold C memory.
   Bool (*carrier)(const Carrier* carrier);
   // Follows each batch of carriers, before the program goes on.
   void (*carriers_end)(void);
} ForeignListener;

// NULL unless the FFI is audited. A runtime does no work for a listener that is not there.
extern const ForeignListener* foreign_listener;

// Set by the runtime, if at all: tells of the carriers in calls that have not returned.
extern void (*foreign_flush)(void);

#endif
