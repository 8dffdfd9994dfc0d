// SPDX-License-Identifier: GPL-2.0-or-later
// Reads the shadow stack (stack.h) from outside the engine.
//
// A segment is the frames on one machine stack: a thread's own, a signal handler's, or a fiber's.
// threads_visit_segments gives them all. Frames are numbered from 1, the outermost.
#ifndef GCCOST_BACKTRACE_H
#define GCCOST_BACKTRACE_H

#include "engine/stacks/stack.h"
#include "engine/translate/snippet.h"

typedef struct {
   UInt depth;        // 0 stands for whatever called the segment's first function
   Edge* edge;        // the call that opened it
   Addr sp;           // as it was entered; its own part of the stack ends there
   Spot* user_spot;   // as stack_user_spot
   Bool is_tail_call; // it shares the return address of the frame before it
   Bool is_outermost; // among its function's frames
} FrameView;

ALWAYS_INLINE const Segment* segment_running(void)
{
   return stack.segment;
}

// Of the running thread: the segment that started or resumed this one, or NULL.
ALWAYS_INLINE const Segment* segment_caller(const Segment* segment)
{
   return segment->below;
}

ALWAYS_INLINE UInt segment_depth(const Segment* segment)
{
   return segment == stack.segment ? (UInt)(stack.top - segment->frames) : segment->depth;
}

// The runtime's key for it (fiber.h), or 0 if it is no fiber's.
ALWAYS_INLINE UWord segment_fiber(const Segment* segment)
{
   return segment->key;
}

// The role that its innermost function is in.
ALWAYS_INLINE Role segment_role(const Segment* segment)
{
   return segment == stack.segment ? counters.role : segment->role;
}

ALWAYS_INLINE FrameView frame_view(const Frame* frame, UInt depth)
{
   return (FrameView){depth,
                      frame->edge,
                      frame->sp,
                      frame->user_spot,
                      (frame->kind.flags & FRAME_TAIL) != 0,
                      frame->was_active_in == 0};
}

// `depth` is at most the segment's.
ALWAYS_INLINE FrameView frame_at(const Segment* segment, UInt depth)
{
   return frame_view(&segment->frames[depth], depth);
}

// In on_entry it is the callee's frame, and in on_return or an edge observer the caller's.
ALWAYS_INLINE FrameView frame_innermost(void)
{
   return frame_view(stack.top, (UInt)(stack.top - stack.segment->frames));
}

// From the innermost frame outward. The stack must not change meanwhile.
#define FOR_EACH_FRAME(frame, segment)                                                             \
   for (FrameView frame = frame_at(segment, segment_depth(segment)); frame.depth > 0;              \
        frame = frame_at(segment, frame.depth - 1))

// Adds the steps for stack_user_spot() to the snippet that is being made.
void backtrace_load_user_spot(Slot slot);

#endif
