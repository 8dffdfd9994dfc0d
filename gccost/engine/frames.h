// SPDX-License-Identifier: GPL-2.0-or-later
// What each kind of transfer does to the shadow stack.
//
// A return that matches the top frame's stack pointer exactly is the common case. Anything else
// (an exception, longjmp, a return to elsewhere) ends the frames that the stack pointer has passed.
//
// A jump to another function is a tail call. It adds a frame, so that a stub which ends in one is
// still on the stack, unless the callee is already among the frames that share a return address:
// loops of tail calls must not grow the stack.
#ifndef GCCOST_FRAMES_H
#define GCCOST_FRAMES_H

#include "engine/stack.h"

void frames_call(const Registers* registers, Site* site, Addr target);
void frames_jump(const Registers* registers, Site* site, Addr target);

// An indirect jump with the stack pointer away from the top frame's: perhaps a raise.
void frames_jump_off(const Registers* registers, Site* site, Addr target);

// Ends the top frame and those that jumped to it.
void frames_end_call(const Registers* registers);
void frames_return_elsewhere(const Registers* registers, Addr target);

// The callee takes over the glue's frame, or runs above it while it is paused.
void frames_glue_jump(const Registers* registers, Site* site, Addr target);
void frames_glue_call(const Registers* registers, Site* site, Addr target);

// Gives an empty strand its first frame.
void frames_begin(const Registers* registers);

// Ends every frame of the top segment.
void frames_unwind_segment(void);

// Stack pointers compare only within one stack: the thread's own, its signal stack, or a fiber's.
// A segment has frames on one fiber at most.
ALWAYS_INLINE Bool frames_share_stack(Addr a, Addr b)
{
   return range_contains(stack.own_stack, a) == range_contains(stack.own_stack, b) &&
          range_contains(stack.signal_stack, a) == range_contains(stack.signal_stack, b);
}

// Whether a new frame at `sp` takes the place of one that was left without a return.
ALWAYS_INLINE Bool frames_are_stale(Addr sp)
{
   return stack.top->sp <= sp && frames_share_stack(stack.top->sp, sp);
}

#endif
