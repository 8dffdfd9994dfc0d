// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/frames.h"

#include "engine/stacks/coroutine.h"
#include "engine/stacks/thread.h"

ALWAYS_INLINE void push(Edge* edge, Addr sp, UInt flags, const Registers* registers)
{
   if (UNLIKELY(stack.top == stack.last_slot))
      stack_grow();
   stack_set_role(edge->role);
   frame_push(edge, sp, flags, N_TICKS);
   for (UInt i = 0; i < edge->n_hooks; i++)
      if (edge->hooks[i].on_entry)
         edge->hooks[i].on_entry(edge, registers, edge->hooks[i].data);
}

ALWAYS_INLINE void stop_top(void)
{
   if (stack.top == stack.last_watched)
      stack_unwatch_top();
   else
      frame_stop_plain(stack.top, N_TICKS);
}

ALWAYS_INLINE void run_return_hooks(const Edge* edge, UInt first, UInt end,
                                    const Registers* registers)
{
   for (UInt i = end; i-- > first;)
      if (edge->hooks[i].on_return)
         edge->hooks[i].on_return(edge, registers, edge->hooks[i].data);
}

// They come first, and follow the frame itself: a toggling function toggles while it is attached.
static UInt n_control_hooks(const Edge* edge)
{
   UInt count = 0;
   while (count < edge->n_hooks && edge->hooks[count].stage == HOOK_CONTROL)
      count++;
   return count;
}

// Returns the frame's flags.
ALWAYS_INLINE UInt pop(const Registers* registers)
{
   stop_top();
   const Frame* frame = stack.top--;
   const Edge* edge = frame->edge;
   UInt flags = frame->kind.flags;
   frame_deactivate(frame);
   if (flags & (FRAME_PART | FRAME_SPECIAL)) {
      stack_set_role(edge->outer_role);
      run_return_hooks(edge, 0,
                       UNLIKELY(flags & FRAME_UNHOOKED) ? n_control_hooks(edge) : edge->n_hooks,
                       registers);
   }
   return flags;
}

void frames_end_call(const Registers* registers)
{
   UInt flags;
   do
      flags = pop(registers);
   while (flags & FRAME_TAIL);
   if (flags & FRAME_VIA_GLUE)
      frame_resume_glue(N_TICKS);
}

void frames_unwind_top(void)
{
   if (pop(NULL) & FRAME_VIA_GLUE)
      frame_resume_glue(N_TICKS);
}

void frames_push(Edge* edge, Addr sp, UInt flags, const Registers* registers)
{
   push(edge, sp, flags, registers);
}

// Every frame is marked, so that the next suspension visits only those opened since.
void frames_end_hooks(void)
{
   for (Frame* frame = stack.top; frame != stack.segment->frames; frame--) {
      if (frame->kind.flags & FRAME_UNHOOKED)
         break;
      frame->kind.flags |= FRAME_UNHOOKED;
      run_return_hooks(frame->edge, n_control_hooks(frame->edge), frame->edge->n_hooks, NULL);
   }
}

void frames_unwind_segment(void)
{
   while (stack.top != stack.segment->frames)
      frames_unwind_top();
}

// Ends the lowest frame that `sp` has passed, and all above it on whatever stack.
static Bool unwind_to(Addr sp, Addr target)
{
   // Where a call pushes nothing, only the target tells a frame's return from its tail call.
   if (!PUSHED_BY_CALL && !function_starts_at(target))
      sp++;
   const Frame* lowest_dead = stack.top + 1;
   for (const Frame* frame = stack.top; frame->sp != BOTTOM_SP; frame--) {
      if (!frames_share_stack(frame->sp, sp))
         continue;
      if (frame->sp >= sp)
         break;
      lowest_dead = frame;
   }
   Bool any_dead = lowest_dead <= stack.top;
   while (stack.top >= lowest_dead)
      frames_unwind_top();
   return any_dead;
}

// If the callee has a frame with the top frame's return address, ends the frames above it.
static Bool loop_back(Edge* edge)
{
   const Frame* frame = stack.top;
   while (frame->edge->callee != edge->callee) {
      if (!(frame->kind.flags & FRAME_TAIL) ||
          (frame->edge->outlasts_loops && !frame->was_active_in))
         return False;
      frame--;
   }
   while (stack.top != frame)
      frames_unwind_top();
   if (edge->is_entry)
      edge_count_call(edge);
   return True;
}

static void tail_call(Edge* edge, const Registers* registers)
{
   if (function_active_in(edge->callee) != stack.segment_id || !loop_back(edge))
      push(edge, stack.top->sp, FRAME_TAIL, registers);
}

ALWAYS_INLINE Edge* edge_from(Spot* spot, Addr target, const Registers* registers)
{
   return edge_find(spot, target, counters.role, registers);
}

// Control has arrived at `target` from nowhere in particular. The function there needs a frame.
static void land(const Registers* registers, Addr target)
{
   Edge* edge = edge_from(code_whole_spot(stack.top->edge->callee), target, registers);
   ULong calls = edge->calls;
   if (edge->callee != stack.top->edge->callee)
      tail_call(edge, registers);
   if (!edge->is_entry)
      edge->calls = calls;
}

void frames_arrive(const Registers* registers)
{
   land(registers, guest_instruction_pointer(registers));
}

void frames_reenter(const Registers* registers, const Function* function, Addr target)
{
   if (stack.top->edge->callee != function)
      land(registers, target);
}

// Returns False if the stack pointer has left no frame behind.
static Bool follow_stack_pointer(const Registers* registers, Addr target)
{
   Addr sp = guest_stack_pointer(registers);
   Bool left_handler = thread_leave_abandoned_handlers(sp);
   Bool has_switched = coroutine_follow_switch(registers, target);
   if (has_switched && stack.top->sp + PUSHED_BY_CALL == sp) {
      frames_end_call(registers); // swapcontext returns at last
      return True;
   }
   return unwind_to(sp, target) || left_handler || has_switched;
}

void frames_return_elsewhere(const Registers* registers, Addr target)
{
   follow_stack_pointer(registers, target);
   land(registers, target);
}

void frames_call(const Registers* registers, Spot* spot, Addr target)
{
   Addr sp = guest_stack_pointer(registers);
   if (UNLIKELY(frames_are_stale(sp))) {
      while (frames_are_stale(sp))
         frames_unwind_top();
      // The caller's own frame is stale too if it has popped its return address.
      if (spot->address)
         land(registers, spot->address);
   }
   push(edge_from(spot, target, registers), sp, 0, registers);
}

void frames_jump(const Registers* registers, Spot* spot, Addr target)
{
   tail_call(edge_from(spot, target, registers), registers);
}

void frames_jump_off(const Registers* registers, Spot* spot, Addr target)
{
   if (follow_stack_pointer(registers, target))
      land(registers, target);
   else if (!range_contains(spot->function_range, target))
      frames_jump(registers, spot, target);
}

static Bool has_top_frame(const Function* function)
{
   return stack.top->edge->callee == function && stack.top != stack.segment->frames;
}

void frames_glue_jump(const Registers* registers, Spot* spot, Addr target)
{
   if (range_contains(spot->function_range, target))
      return;
   if (!has_top_frame(spot->function)) {
      frames_jump_off(registers, spot, target);
      return;
   }
   Addr sp = stack.top->sp;
   const Edge* into_glue = stack.top->edge;
   UInt flags = pop(NULL);
   Edge* edge = edge_find_onward(into_glue, target, counters.role, registers);
   if (flags & FRAME_TAIL)
      tail_call(edge, registers);
   else
      push(edge, sp, flags & FRAME_VIA_GLUE, registers);
}

void frames_glue_call(const Registers* registers, Spot* spot, Addr target)
{
   if (!has_top_frame(spot->function)) {
      frames_call(registers, spot, target);
      return;
   }
   Edge* edge = edge_find_onward(stack.top->edge, target, counters.role, registers);
   stop_top();
   frame_pause_glue();
   push(edge, guest_stack_pointer(registers), FRAME_VIA_GLUE, registers);
}
