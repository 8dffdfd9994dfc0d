// SPDX-License-Identifier: GPL-2.0-or-later
// What each kind of transfer does to the shadow stack.
//
// A return that matches the top frame's stack pointer exactly is the common case. Anything else
// (an exception, longjmp, a return to elsewhere) ends the frames that the stack pointer has passed.
//
// A jump to another function is a tail call. It adds a frame, so that a stub which ends in one is
// still on the stack, unless the callee is already among the frames that share a return address:
// loops of tail calls must not grow the stack. Going back to that frame ends those above it, unless
// a user's trigger depends on one of them.
#ifndef GCCOST_FRAMES_H
#define GCCOST_FRAMES_H

#include "engine/stacks/stack.h"

void frames_call(const Registers* registers, Spot* spot, Addr target);
void frames_jump(const Registers* registers, Spot* spot, Addr target);

// An indirect jump with the stack pointer away from the top frame's: perhaps a raise.
void frames_jump_off(const Registers* registers, Spot* spot, Addr target);

// Ends the top frame and those that jumped to it.
void frames_end_call(const Registers* registers);
void frames_return_elsewhere(const Registers* registers, Addr target);

// The callee takes over the glue's frame, or runs above it while it is paused.
void frames_glue_jump(const Registers* registers, Spot* spot, Addr target);
void frames_glue_call(const Registers* registers, Spot* spot, Addr target);

// Gives a frame to the function that a strand starts in, or is sent to by a signal handler.
void frames_arrive(const Registers* registers);

// A fiber returns into the function that started it, whose frame has gone if the fiber has since
// been resumed from elsewhere. This gives it another.
void frames_reenter(const Registers* registers, const Function* function, Addr target);

// For JumpHelpers, which decide for themselves what a jump begins and ends.
void frames_push(Edge* edge, Addr sp, UInt flags, const Registers* registers);
void frames_unwind_top(void);

// Pushing has counted a call, but a jump into the middle of a function is none.
ALWAYS_INLINE void frames_discount_unless_entry(Edge* edge)
{
   if (!edge->is_entry)
      edge_uncount_call(edge);
}

// Shows the hooks of the top segment's frames that those were unwound, but leaves the frames.
void frames_end_hooks(void);

// Ends every frame of the top segment.
void frames_unwind_segment(void);

// Stack pointers compare only within one stack: the thread's own, its signal stack, or a fiber's.
// A segment has frames on one fiber at most.
ALWAYS_INLINE Bool frames_share_stack(Addr a, Addr b)
{
   return range_contains(stack.own_stack, a) == range_contains(stack.own_stack, b) &&
          range_contains(stack.signal_stack, a) == range_contains(stack.signal_stack, b);
}

// Whether a new frame at `sp` takes the place of one that was left without a return. Where a
// call pushes nothing, a caller that needs no frame has the same stack pointer as its callee.
ALWAYS_INLINE Bool frames_are_stale(Addr sp)
{
   return (PUSHED_BY_CALL ? stack.top->sp <= sp : stack.top->sp < sp) &&
          frames_share_stack(stack.top->sp, sp);
}

// The common cases of pushing and popping, which call nothing.

ALWAYS_INLINE Bool can_push_quickly(const Edge* edge)
{
   return edge && edge->frame.flags != FRAME_SPECIAL && stack.top != stack.last_slot;
}

ALWAYS_INLINE void push_quickly(Edge* edge, Addr sp, UInt flags, UInt n_ticks)
{
   if (edge->frame.flags == FRAME_PART)
      counters_set_role(edge->role);
   frame_push(edge, sp, flags, n_ticks);
}

// Whether it is ready, and needs no more than frame_push. `edge` may be NULL.
ALWAYS_INLINE Bool can_push_simply(const Edge* edge)
{
   return edge && edge->simple_role == counters.role && stack.top != stack.last_slot;
}

ALWAYS_INLINE Bool can_pop_quickly(void)
{
   return stack.top != stack.last_watched && !(stack.top->kind.flags & FRAME_SPECIAL);
}

ALWAYS_INLINE UInt pop_quickly(UInt n_ticks)
{
   const Frame* frame = stack.top--;
   UInt flags = frame->kind.flags;
   frame_stop_plain(frame, n_ticks);
   frame_deactivate(frame);
   if (flags & FRAME_PART)
      counters_set_role(frame->edge->outer_role);
   return flags;
}

#endif
