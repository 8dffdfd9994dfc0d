// SPDX-License-Identifier: GPL-2.0-or-later
// A managed heap as a graph, which is all that the walker (walker.h) knows of a runtime.
// A block is named by any one address within it, which the runtime chooses.
#ifndef GCCOST_HEAP_GRAPH_H
#define GCCOST_HEAP_GRAPH_H

#include "engine/costs/code.h"

// Those that say more about why a block is kept come first.
typedef enum {
   ROOT_GLOBAL,
   ROOT_C,
   ROOT_STACK,
   ROOT_FINALISER,
   ROOT_OTHER,
   ROOT_OUTSIDE, // known only from a count of references that the heap does not explain
   N_ROOT_KINDS
} RootKind;

typedef struct {
   RootKind kind;
   Spot* spot; // of the frame's call, or of the call that registered the root; may be NULL
   Addr unit;  // of a global: something by which the runtime can name its module
} RootLabel;

typedef struct {
   // Calls walker_label_roots and then walker_reach, for each root. Returns False if they cannot
   // all be found. Roots come in the order of their kinds, and frames from the innermost.
   Bool (*roots)(void);
   // Calls walker_reach for each field that points to a block, or lists those blocks (walker.h).
   // `block` may be no block at all, if a number was taken for a pointer. A walk may scan a block
   // twice, and must find the same.
   // NULL if `roots` itself marks all that is live. Holders are then unknown.
   void (*scan)(Addr block);
   // Once all else is scanned: reaches what is live only because other blocks are, such as an
   // ephemeron's data. It is called again if it reached anything. May be NULL.
   void (*reach_dependents)(void);
} HeapGraph;

// The C memory that blocks own, as the audit knows it.
typedef struct {
   // The audit's object that the pointer leads to, or 0. It takes at least 8 bytes.
   Addr (*object_at)(Addr pointer, ULong* bytes);
   ULong (*bytes_in_use)(void); // by all the program's C blocks, owned or not
   ULong (*peak_bytes)(void);   // of those, since the last zeroing
   void (*visit_blocks)(void (*visit)(Range readable));
} CHeap;

// NULL unless the audit is on, and sees which blocks own what.
extern const CHeap* c_heap;

#endif
