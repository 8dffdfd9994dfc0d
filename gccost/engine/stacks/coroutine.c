// SPDX-License-Identifier: GPL-2.0-or-later
// Nothing gives the bounds of a coroutine's stack. Its top is where the stack pointer began, and it
// is taken to reach down to the next stack that is known. While it runs it stands in for the
// thread's own stack, so that its frames are never compared with a fiber's (frames.h).
#include "engine/stacks/coroutine.h"

#include "engine/stacks/fiber.h"
#include "engine/stacks/frames.h"
#include "engine/stacks/thread.h"

#include "pub_tool_oset.h"

enum {
   LARGEST_STACK = 64 << 20,
   SMALLEST_STACK = 2048,
   // A switch that is inlined resumes below its function's return address, by that frame's size.
   INLINED_FRAME = 512,
   // Its first function returns to just above where it began.
   STACK_TOP_MARGIN = 4 * sizeof(Addr),
};

typedef struct {
   Range used; // where a stack pointer that resumes it may be
   Segment* segment;
} Suspended;

// By `used`, and no two overlap. One that has ended stays until its memory is another's stack.
static OSet* suspended;

// Takes one that overlaps the range out of the set.
static Segment* take_suspended(Range range)
{
   Suspended* found = suspended ? VG_(OSetGen_Remove)(suspended, &range) : NULL;
   if (!found)
      return NULL;
   Segment* segment = found->segment;
   VG_(OSetGen_FreeNode)(suspended, found);
   return segment;
}

static void keep_suspended(Segment* segment, Addr sp)
{
   if (!suspended)
      suspended = VG_(OSetGen_Create)(offsetof(Suspended, used), compare_ranges, VG_(malloc),
                                      "gccost.coroutines", VG_(free));
   Range used = {VG_MIN(sp, segment->stack_top) - INLINED_FRAME, segment->stack_top};
   for (Segment* dead; (dead = take_suspended(used));)
      segment_free(dead);
   Suspended* entry = VG_(OSetGen_AllocNode)(suspended, sizeof(Suspended));
   *entry = (Suspended){used, segment};
   VG_(OSetGen_Insert)(suspended, entry);
}

static Bool starts_function(Addr sp, Addr target)
{
   return guest_stack_is_as_at_entry(sp) && function_starts_at(target);
}

// The memory of an abandoned coroutine may be in other use by now. So the function that control
// lands in must be among its frames, and under way: to land at its start is to begin anew.
static Segment* take_resumed(Addr sp, Addr target)
{
   Segment* segment = take_suspended((Range){sp, sp + 1});
   if (!segment)
      return NULL;
   const Function* function = function_at(target).function;
   for (UInt depth = starts_function(sp, target) ? 0 : segment->depth; depth > 0; depth--)
      if (segment->frames[depth].edge->callee == function)
         return segment;
   segment_free(segment);
   return NULL;
}

static Segment* running_coroutine(void)
{
   Segment* segment = stack.segment;
   while (segment && !segment_is_coroutine(segment))
      segment = segment->below;
   return segment;
}

// As it has while it calls back into managed code, which catches whatever is raised within.
static Bool has_frame_on(Range fiber)
{
   for (const Frame* frame = stack.top; frame != stack.segment->frames; frame--)
      if (range_contains(fiber, frame->sp))
         return True;
   return False;
}

// `sp` is where it stopped. Fibers that it had started are suspended with it.
static void leave(Segment* coroutine, Addr sp)
{
   for (const Segment* left = NULL; left != coroutine;) {
      frames_end_hooks();
      left = stack_detach();
   }
   thread_set_own_stack(coroutine->home_stack);
   keep_suspended(coroutine, sp);
}

// A coroutine's stack may be an array in one of the home stack's frames. Returns an address between
// that array and wherever the home stack can resume beneath it, or 0.
static Addr home_frames_below(Addr top)
{
   Addr highest = 0;
   if (!range_contains(stack.own_stack, top))
      return 0;
   for (const Frame* frame = stack.top; frame->sp < top - STACK_TOP_MARGIN; frame--)
      if (range_contains(stack.own_stack, frame->sp))
         highest = frame->sp + INLINED_FRAME;
   return highest;
}

static void enter(Segment* coroutine, const Registers* registers)
{
   Addr top = coroutine->stack_top, bottom = top - VG_MIN(top, LARGEST_STACK);
   const Addr others[] = {fiber_running_place().end, stack.own_stack.end, home_frames_below(top)};
   for (UInt i = 0; i < COUNT_OF(others); i++)
      if (others[i] < top)
         bottom = VG_MAX(bottom, others[i]);
   coroutine->home_stack = stack.own_stack;
   thread_set_own_stack((Range){bottom, top});
   fiber_attach_segment(coroutine, registers);
}

// What a stack pointer that resumes no coroutine has moved to.
typedef enum { SAME_STACK, HOME_STACK, NEW_STACK } Destination;

static Destination destination_of(Addr from, Addr sp, Addr target)
{
   // Raising never lands at a function's start. A jump from within a frame to a cold part does.
   if (range_contains(stack.own_stack, sp))
      return (sp > from || sp + SMALLEST_STACK < from) && starts_function(sp, target) ? NEW_STACK
                                                                                      : SAME_STACK;
   if (range_contains(stack.signal_stack, sp))
      return SAME_STACK;
   Range fiber = fiber_running_place();
   if (range_contains(fiber, sp))
      return segment_is_coroutine(stack.segment) && !has_frame_on(fiber) ? HOME_STACK : SAME_STACK;
   const Segment* coroutine = running_coroutine();
   return coroutine && range_contains(coroutine->home_stack, sp) && !starts_function(sp, target)
             ? HOME_STACK
             : NEW_STACK;
}

Bool coroutine_follow_switch(const Registers* registers, Addr target)
{
   Addr sp = guest_stack_pointer(registers), from = stack.top->sp;
   if (from == BOTTOM_SP && segment_is_coroutine(stack.segment))
      from = stack.segment->stack_top - STACK_TOP_MARGIN;
   // Managed code on a fiber, and handlers on the signal stack, switch by means that are known.
   if (!range_contains(stack.own_stack, from))
      return False;

   Segment* next = take_resumed(sp, target);
   Destination destination = next ? NEW_STACK : destination_of(from, sp, target);
   if (destination == SAME_STACK)
      return False;

   Role role = counters.role;
   if (!next && destination == NEW_STACK) {
      next = segment_new();
      next->stack_top = sp + STACK_TOP_MARGIN;
      next->frames[0].user_spot = stack_user_spot();
      next->role = role;
   }
   if (running_coroutine())
      leave(running_coroutine(), from);
   if (next)
      enter(next, registers);
   if (role_is_phase(role) || role_is_phase(counters.role))
      stack_change_phase(counters.role);
   return True;
}
