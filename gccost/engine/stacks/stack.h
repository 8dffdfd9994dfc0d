// SPDX-License-Identifier: GPL-2.0-or-later
// The shadow call stack of the code that is running.
//
// A strand is a thread, or a signal handler on one. Its frames lie in a chain of segments: its own,
// then one for each fiber or coroutine attached to it. Only the running strand's frames accumulate
// cost.
//
// Only a function's outermost frame adds inclusive cost to its edge, which keeps recursion within
// 100%. That cost is a difference of running totals, taken as the frame opens and closes. Most
// frames stay in one role, so a frame starts *plain*, and takes only the ticks (Ir, Dr and Dw) and
// the packed misses. Before a change of phase, every plain frame becomes *watched*, and takes every
// column from then on. Watched frames are always the lowest.
//
// Outside the engine, read the stack through backtrace.h.
#ifndef GCCOST_STACK_H
#define GCCOST_STACK_H

#include "engine/costs/tallies.h"
#include "engine/stacks/edge.h"

// The stack pointer of a frame that nothing returns from.
#define BOTTOM_SP (~(Addr)0)

typedef struct {
   Addr sp; // as the function was entered
   Edge* edge;
   Spot* user_spot;    // the nearest call from outside library code, or the root's
   UInt was_active_in; // the callee's active_in before this frame; 0 if this is its outermost
   FrameKind kind;
} Frame;

// A watched frame that is its function's first in the segment. Suspending a segment visits only
// these, so its cost does not grow with the depth of recursion.
typedef struct {
   UInt index;
   const struct Context* context; // see context.h
} Activation;

typedef struct Segment {
   struct Segment* next_in_table; // for fiber.c
   UWord key;
   struct Segment* below;
   UInt id;
   Bool is_attached;
   Bool toggles_counting; // for switches.c
   Role role;             // while another segment is on top
   Frame* frames;         // frames[0] stands for the caller, and is never popped
   UInt depth;            // while another segment is on top
   UInt capacity;
   Activation* activations;
   UInt n_activations, activation_capacity;
   UInt n_contexts; // the activations whose contexts are known
   // For coroutine.c: where its stack ends, or 0 if it is no coroutine, and the stack that it left.
   Addr stack_top;
   Range home_stack;
} Segment;

ALWAYS_INLINE Bool segment_is_coroutine(const Segment* segment)
{
   return segment->stack_top != 0;
}

typedef struct {
   Frame* top;
   Frame* last_watched;
   Frame* last_slot;
   UInt segment_id;
   UInt misses_until_spill; // before a packed count (misses.h) could overflow
   Segment* segment;
   ThreadId thread;
   Range own_stack, signal_stack; // of that thread
} Stack;

extern Stack stack;

Segment* segment_new(void);
void segment_free(Segment* segment);

// Puts a segment on top, where its frames accumulate cost, or takes the top one off.
void stack_attach(Segment* segment);
Segment* stack_detach(void);

// Takes the whole chain off, and puts it back. Suspending settles the cost of every open frame.
// The chain is linked bottom first while it is suspended.
Segment* stack_suspend(void);
void stack_resume(Segment* chain);

// For Valgrind's sanity checks. No guest, however wrong, can make it False.
Bool stack_is_sound(void);

void stack_grow(void);
void stack_watch_new_frames(void);
void stack_unwatch_top(void);

ALWAYS_INLINE void stack_watch(void)
{
   if (stack.last_watched != stack.top)
      stack_watch_new_frames();
}

// Observers are told of each change of role to or from a phase, other than by a change of thread.
void stack_observe_phases(void (*observer)(void));
void stack_change_phase(Role role);

// Lasts until the innermost special frame ends, so hooks may call it.
ALWAYS_INLINE void stack_set_role(Role role)
{
   if (role == counters.role)
      return;
   if (role_is_phase(role) || role_is_phase(counters.role))
      stack_change_phase(role);
   else
      counters_set_role(role);
}

void stack_count_miss_slowly(Instruction* instruction, Event miss, Bool misses_last_level);

// `miss` is the first level's event.
ALWAYS_INLINE void stack_count_miss(Instruction* instruction, Event miss, Bool misses_last_level)
{
   if (UNLIKELY(!counters.counting))
      return;
   counters.misses += misses_one(miss, misses_last_level);
   if (UNLIKELY(--stack.misses_until_spill == 0 ||
                !tallies_count_miss(instruction, miss, misses_last_level)))
      stack_count_miss_slowly(instruction, miss, misses_last_level);
}

// For a tick that was not known at translation.
ALWAYS_INLINE void stack_count_tick(Instruction* instruction, Event tick)
{
   if (!counters.counting)
      return;
   counters.ticks[tick]++;
   tallies_count_event(instruction, tick);
}

// The call in the user's own code that the running library code works for.
static inline Spot* stack_user_spot(void)
{
   return stack.top->user_spot;
}

// `n_ticks` is a constant: 1 leaves out all but Ir, which is enough without the cache simulation.
// `sign` is 1 or -1.
ALWAYS_INLINE void frame_take_plain_totals(Edge* edge, UInt n_ticks, ULong sign)
{
   const volatile ULong* ticks = counters.ticks; // a wider load would stall
#pragma GCC unroll 4
   for (UInt tick = 0; tick < n_ticks; tick++)
      edge->plain_ticks[tick] += sign * ticks[tick];
   if (n_ticks > 1)
      edge->plain_misses += sign * counters.misses;
}

ALWAYS_INLINE void frame_start(Frame* frame, Edge* edge, UInt n_ticks)
{
   UInt* active_in = &functions_active_in[edge->frame.callee_id];
   UInt was_active_in = frame->was_active_in = *active_in;
   *active_in = stack.segment_id;
   if (was_active_in == 0)
      frame_take_plain_totals(edge, n_ticks, -1);
}

ALWAYS_INLINE void frame_stop_plain(const Frame* frame, UInt n_ticks)
{
   if (frame->was_active_in == 0)
      frame_take_plain_totals(frame->edge, n_ticks, 1);
}

// The frame no longer counts as one of its function's.
ALWAYS_INLINE void frame_deactivate(const Frame* frame)
{
   functions_active_in[frame->kind.callee_id] = frame->was_active_in;
}

ALWAYS_INLINE void frame_push(Edge* edge, Addr sp, UInt flags, UInt n_ticks)
{
   Frame* frame = ++stack.top;
   frame->sp = sp;
   frame->edge = edge;
   Spot *own = edge->user_spot, *inherited = frame[-1].user_spot;
   frame->user_spot = own ? own : inherited;
   frame->kind.word = edge->frame.word | flags;
   edge_count_call(edge);
   frame_start(frame, edge, n_ticks);
}

// Glue (function.h) gets no cost while its callee runs. Its frame, whose cost has just been
// settled, is made to look like an inner frame of a recursion, since those take no totals.
ALWAYS_INLINE void frame_pause_glue(void)
{
   frame_deactivate(stack.top);
   stack.top->was_active_in = stack.segment_id;
}

ALWAYS_INLINE void frame_resume_glue(UInt n_ticks)
{
   if (stack.top == stack.last_watched)
      stack.last_watched--;
   frame_start(stack.top, stack.top->edge, n_ticks);
}

#endif
