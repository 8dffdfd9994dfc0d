// SPDX-License-Identifier: GPL-2.0-or-later
// An edge is one way into a function: from a spot, to an address, in a role. All that can be
// decided about a call is decided once, when its edge is made.
#ifndef GCCOST_EDGE_H
#define GCCOST_EDGE_H

#include "arch/registers.h"
#include "base/guest.h"
#include "engine/costs/code.h"
#include "engine/costs/counters.h"
#include "engine/stages.h"

typedef struct Edge Edge;

// `data` is what edge_add_hook was given, so that a hook need not decide again on each call what
// was already known when its edge was made.
typedef void HookFunction(const Edge* edge, const Registers* registers, const void* data);

// Either function may be NULL. on_entry runs in the callee's frame, and on_return after it has
// gone; `registers` is NULL if the frame was unwound instead of returning.
typedef struct {
   const HChar* name; // for -v
   HookStage stage;
   HookFunction *on_entry, *on_return;
} Hook;

typedef struct {
   HookFunction *on_entry, *on_return;
   const void* data;
   HookStage stage;
} BoundHook;

enum {
   FRAME_TAIL = 1,      // entered by a jump, so it ends with the frame below
   FRAME_VIA_GLUE = 2,  // the frame below is glue, which is paused meanwhile
   FRAME_PART = 4,      // changes from one part of the mutator to another, and no more
   FRAME_SPECIAL = 8,   // opens or leaves a phase, or has hooks
   FRAME_UNHOOKED = 16, // its hooks have seen it end already, all but the user's controls
};

// What a frame copies from its edge, in one word.
typedef union {
   struct {
      UChar flags;
      UInt callee_id : FUNCTION_ID_BITS;
   };
   UInt word;
} FrameKind;

// The first 64 bytes are all that an ordinary call touches.
struct Edge {
   // Inclusive cost is in two parts (stack.h). Opening a frame subtracts the running total, and
   // closing it adds the total back.
   Misses plain_misses;
   ULong plain_ticks[N_TICKS];
   ULong calls;
   Spot* user_spot; // NULL if the spot is in a library function; observers may change it
   FrameKind frame; // its flags are FRAME_PART, FRAME_SPECIAL or 0
   Role outer_role;
   Role role; // of the callee; observers may change it
   // The outer role if the edge may be taken without edge_lookup, or N_ROLES.
   Role ready_role;
   Role simple_role; // the same if it has no flags, and otherwise N_ROLES

   Addr target; // 0 while the callee is unloaded
   Function* callee;
   Spot* spot;
   Cost* watched_cost;
   BoundHook* hooks; // by stage
   Edge* next_in_spot;
   UChar n_hooks;
   Bool is_entry;         // leads to the callee's first instruction
   Bool toggles_counting; // see switches.h
   Bool outlasts_loops;   // no loop of tail calls ends its outermost frame (frames.h)
};

// `registers` are those of the edge's first use.
typedef void (*EdgeObserver)(Edge* edge, const Registers* registers);

void edges_init(void);
void edges_observe(Stage stage, EdgeObserver observer);

// For observers only. Hooks that one observer adds at one stage run in the order that it adds them.
void edge_add_hook(Edge* edge, const Hook* hook, const void* data);

// These do nothing while counting is off. counters.counting is then 0, and is otherwise all ones,
// which is -1: subtracting it adds one call, with no branch.
ALWAYS_INLINE void edge_count_call(Edge* edge)
{
   edge->calls -= counters.counting;
}

ALWAYS_INLINE void edge_uncount_call(Edge* edge)
{
   edge->calls += counters.counting;
}

// Where the spot's first edge to `target` will be, so that generated code can name it. Until then
// it has only its spot, its target and a ready_role of N_ROLES. NULL if the spot has another.
Edge* edge_reserve(Spot* spot, Addr target);

// A call between interpreted functions. It is never taken, and only carries late costs.
Edge* edge_interpreted(Spot* spot, Function* callee);

// Remembers the edges that were taken lately. An entry's `way_in` is an address plus a role: that
// of the spot, or of the edge to the glue that passed control on. Reading one line of the host's
// cache finds an edge, however many targets its spot has.
typedef struct {
   Addr way_in, target;
   Edge* edge;
} RecentEdge;

typedef struct __attribute__((aligned(64))) {
   RecentEdge newer, older;
} RecentEdges;

// It grows with the program.
typedef struct {
   RecentEdges* pairs;
   UWord mask; // of byte offsets in that
} RecentEdgeTable;

extern RecentEdgeTable recent_edges;

ALWAYS_INLINE UWord edge_hash(const void* from, Addr target, Role role)
{
   return (((Addr)from + role) ^ target << 20) * 0x9e3779b97f4a7c15UL;
}

ALWAYS_INLINE RecentEdges* edge_recent_pair(const void* from, Addr target, Role role)
{
   return (RecentEdges*)((Addr)recent_edges.pairs +
                         (edge_hash(from, target, role) >> 36 & recent_edges.mask));
}

// NULL unless the edge was used lately. It may not be ready.
ALWAYS_INLINE Edge* edge_recall_any(const void* from, Addr target, Role role)
{
   const RecentEdge* recent = &edge_recent_pair(from, target, role)->newer;
   if (UNLIKELY(recent->way_in != (Addr)from + role || recent->target != target)) {
      recent++;
      if (recent->way_in != (Addr)from + role || recent->target != target)
         return NULL;
   }
   return recent->edge;
}

ALWAYS_INLINE Edge* edge_recall(const void* from, Addr target, Role role)
{
   Edge* edge = edge_recall_any(from, target, role);
   return edge && edge->ready_role == role ? edge : NULL;
}

// Finds or makes the edge, and remembers it.
Edge* edge_lookup(const void* from, Spot* spot, Addr target, Role role, const Registers* registers);

ALWAYS_INLINE Edge* edge_find(Spot* spot, Addr target, Role role, const Registers* registers)
{
   Edge* edge = edge_recall(spot, target, role);
   return LIKELY(edge != NULL) ? edge : edge_lookup(spot, spot, target, role, registers);
}

// The edge from the caller of the glue that `into_glue` leads to.
ALWAYS_INLINE Edge* edge_find_onward(const Edge* into_glue, Addr target, Role role,
                                     const Registers* registers)
{
   Edge* edge = edge_recall(into_glue, target, role);
   return LIKELY(edge != NULL) ? edge
                               : edge_lookup(into_glue, into_glue->spot, target, role, registers);
}

// The edge's next use goes through edge_lookup.
void edge_forget_recent_use(Edge* edge);

// These two need every frame to be suspended.
Cost edge_inclusive_cost(const Edge* edge);
void edges_zero(void);

// Moves packed misses to the watched cost. No frame may be plain.
void edges_spill_misses(void);

Cost* edge_watched_cost(Edge* edge);

#endif
