// SPDX-License-Identifier: GPL-2.0-or-later
// A return that matches the top frame's stack pointer exactly is the common case. Anything else
// (an exception, longjmp, a return to elsewhere) ends the frames that the stack pointer has passed.
//
// A jump to another function is a tail call. It adds a frame, so that a stub which ends in one is
// still on the stack, unless the callee is already among the frames that share a return address:
// loops of tail calls must not grow the stack.
#include "engine/transfer.h"

#include "engine/fiber.h"
#include "engine/thread.h"

static NOINLINE void run_entry_hooks(const Edge* edge, const Registers* registers)
{
   for (UInt i = 0; i < edge->n_hooks; i++)
      if (edge->hooks[i]->on_entry)
         edge->hooks[i]->on_entry(edge, registers);
}

static NOINLINE void run_return_hooks(const Edge* edge, const Registers* registers)
{
   for (UInt i = edge->n_hooks; i-- > 0;)
      if (edge->hooks[i]->on_return)
         edge->hooks[i]->on_return(edge, registers);
}

ALWAYS_INLINE void push_frame(Edge* edge, Addr sp, UInt flags, UInt n_ticks)
{
   Frame* frame = ++stack.top;
   frame->sp = sp;
   frame->edge = edge;
   frame->user_site = edge->user_site ? edge->user_site : frame[-1].user_site;
   frame->flags = flags;
   edge->calls++;
   frame_start(frame, edge, n_ticks);
}

static NOINLINE void push_slowly(Edge* edge, Addr sp, UInt flags, const Registers* registers)
{
   if (stack.top == stack.last_slot)
      stack_grow();
   stack_set_role(edge->role);
   push_frame(edge, sp, flags | (edge->is_special ? FRAME_SPECIAL : 0), N_TICKS);
   if (edge->n_hooks > 0)
      run_entry_hooks(edge, registers);
}

ALWAYS_INLINE void push(Edge* edge, Addr sp, UInt flags, const Registers* registers, UInt n_ticks)
{
   if (UNLIKELY(edge->is_special || stack.top == stack.last_slot))
      push_slowly(edge, sp, flags, registers);
   else
      push_frame(edge, sp, flags, n_ticks);
}

// Returns the frame's flags.
ALWAYS_INLINE UInt pop(const Registers* registers, UInt n_ticks)
{
   Frame* frame = stack.top;
   const Edge* edge = frame->edge;
   UInt flags = frame->flags;
   frame_stop(frame, n_ticks);
   stack.top--;
   if (flags & FRAME_SPECIAL) {
      stack_set_role(edge->outer_role);
      if (edge->n_hooks > 0)
         run_return_hooks(edge, registers);
   }
   return flags;
}

// A paused frame looks like an inner frame of a recursion, which tracks nothing.
ALWAYS_INLINE void pause_glue(UInt n_ticks)
{
   frame_stop(stack.top, n_ticks);
   stack.top->outer_holder = stack.holder;
}

ALWAYS_INLINE void resume_glue(UInt n_ticks)
{
   if (stack.top == stack.last_watched)
      stack.last_watched--;
   frame_start(stack.top, stack.top->edge, n_ticks);
}

// Ends the top frame and those that jumped to it.
ALWAYS_INLINE void end_call(const Registers* registers, UInt n_ticks)
{
   UInt flags;
   do
      flags = pop(registers, n_ticks);
   while (flags & FRAME_TAIL);
   if (flags & FRAME_VIA_GLUE)
      resume_glue(n_ticks);
}

static void unwind_top(void)
{
   if (pop(NULL, N_TICKS) & FRAME_VIA_GLUE)
      resume_glue(N_TICKS);
}

void transfer_unwind_segment(void)
{
   while (stack.top != stack.segment->frames)
      unwind_top();
}

ALWAYS_INLINE Bool contains(Range range, Addr address)
{
   return address - range.start < range.end - range.start;
}

// Stack pointers compare only within one stack: the thread's own, its signal stack, or a fiber's.
// A segment has frames on one fiber at most.
ALWAYS_INLINE Bool is_same_stack(Addr a, Addr b)
{
   return contains(stack.own_stack, a) == contains(stack.own_stack, b) &&
          contains(stack.signal_stack, a) == contains(stack.signal_stack, b);
}

// Ends the lowest frame that `sp` has passed, and all above it on whatever stack.
static Bool unwind_to(Addr sp)
{
   Bool left_handler = thread_leave_abandoned_handlers(sp);
   const Frame* lowest_dead = stack.top + 1;
   for (const Frame* frame = stack.top; frame->sp != BOTTOM_SP; frame--) {
      if (!is_same_stack(frame->sp, sp))
         continue;
      if (frame->sp >= sp)
         break;
      lowest_dead = frame;
   }
   Bool any_dead = lowest_dead <= stack.top;
   while (stack.top >= lowest_dead)
      unwind_top();
   return any_dead || left_handler;
}

// If the callee has a frame with the top frame's return address, ends the frames above it.
static NOINLINE Bool loop_back(Edge* edge)
{
   const Frame* frame = stack.top;
   while (frame->edge->callee != edge->callee) {
      if (!(frame->flags & FRAME_TAIL))
         return False;
      frame--;
   }
   while (stack.top != frame)
      pop(NULL, N_TICKS);
   edge->calls += edge->is_entry;
   return True;
}

ALWAYS_INLINE void tail_call(Edge* edge, const Registers* registers, UInt n_ticks)
{
   if (edge->callee->holder != stack.holder || !loop_back(edge))
      push(edge, stack.top->sp, FRAME_TAIL, registers, n_ticks);
}

ALWAYS_INLINE Edge* edge_from(Site* site, Addr target, const Registers* registers)
{
   return edge_find(&site->recent_edge, site, target, counters.role, registers);
}

static Site* site_of_top(void)
{
   return code_whole_site(stack.top->edge->callee);
}

// Control has arrived at `target` from nowhere in particular. The function there needs a frame.
static void land(const Registers* registers, Addr target)
{
   Edge* edge = edge_from(site_of_top(), target, registers);
   ULong calls = edge->calls;
   if (edge->callee != stack.top->edge->callee)
      tail_call(edge, registers, N_TICKS);
   if (!edge->is_entry)
      edge->calls = calls;
}

void transfer_begin(const Registers* registers)
{
   land(registers, registers->guest_RIP);
}

static NOINLINE void return_elsewhere(const Registers* registers, Addr target)
{
   unwind_to(registers->guest_RSP);
   land(registers, target);
}

// Frames that were left without a return, and whose place the new frame takes. The caller's own
// is among them if it has popped its return address.
static NOINLINE void drop_stale_frames(const Registers* registers, const Site* site)
{
   Addr sp = registers->guest_RSP;
   while (stack.top->sp <= sp && is_same_stack(stack.top->sp, sp))
      unwind_top();
   if (site->address)
      land(registers, site->address);
}

ALWAYS_INLINE void on_call(const Registers* registers, Site* site, Addr target, UInt n_ticks)
{
   Addr sp = registers->guest_RSP;
   if (stack.top->sp <= sp && UNLIKELY(is_same_stack(stack.top->sp, sp)))
      drop_stale_frames(registers, site);
   push(edge_from(site, target, registers), sp, 0, registers, n_ticks);
}

ALWAYS_INLINE void on_return(const Registers* registers, Site* site, Addr target, UInt n_ticks)
{
   if (LIKELY(stack.top->sp + sizeof(Addr) == registers->guest_RSP))
      end_call(registers, n_ticks);
   else
      return_elsewhere(registers, target);
}

ALWAYS_INLINE void on_jump(const Registers* registers, Site* site, Addr target, UInt n_ticks)
{
   tail_call(edge_from(site, target, registers), registers, n_ticks);
}

static NOINLINE void jump_off_frame(const Registers* registers, Site* site, Addr target)
{
   if (unwind_to(registers->guest_RSP))
      land(registers, target);
   else if (!contains(site->function_range, target))
      on_jump(registers, site, target, N_TICKS);
}

// A switch statement, a tail call, or a raise.
ALWAYS_INLINE void on_indirect_jump(const Registers* registers, Site* site, Addr target,
                                    UInt n_ticks)
{
   Addr sp = registers->guest_RSP;
   if (contains(site->function_range, target) && sp <= stack.top->sp)
      return;
   if (LIKELY(sp == stack.top->sp))
      on_jump(registers, site, target, n_ticks);
   else
      jump_off_frame(registers, site, target);
}

ALWAYS_INLINE Edge* onward_edge(Site* origin, Addr target, const Registers* registers)
{
   return edge_find(&origin->recent_onward_edge, origin, target, counters.role, registers);
}

ALWAYS_INLINE Bool is_running_as_glue(const Site* site)
{
   return stack.top->edge->callee == site->function && stack.top != stack.segment->frames;
}

// The callee takes over the glue's frame.
ALWAYS_INLINE void on_glue_jump(const Registers* registers, Site* site, Addr target, UInt n_ticks)
{
   if (UNLIKELY(contains(site->function_range, target)))
      return;
   if (UNLIKELY(!is_running_as_glue(site))) {
      jump_off_frame(registers, site, target);
      return;
   }
   Addr sp = stack.top->sp;
   Site* origin = stack.top->edge->site;
   UInt flags = pop(NULL, n_ticks);
   Edge* edge = onward_edge(origin, target, registers);
   if (flags & FRAME_TAIL)
      tail_call(edge, registers, n_ticks);
   else
      push(edge, sp, flags & FRAME_VIA_GLUE, registers, n_ticks);
}

ALWAYS_INLINE void on_glue_call(const Registers* registers, Site* site, Addr target, UInt n_ticks)
{
   if (UNLIKELY(!is_running_as_glue(site))) {
      on_call(registers, site, target, N_TICKS);
      return;
   }
   Edge* edge = onward_edge(stack.top->edge->site, target, registers);
   pause_glue(n_ticks);
   push(edge, registers->guest_RSP, FRAME_VIA_GLUE, registers, n_ticks);
}

void transfer_to_resolver(const Registers* registers, Site* site, Addr target)
{
   function_at(target).function->glue = GLUE_JUMPS;
   on_glue_jump(registers, site, target, N_TICKS);
}

// After a switch of stacks, the caller is whichever function is on top of the new one.
static Site* follow_switch(const Registers* registers, Site* site)
{
   fiber_follow_switch(registers);
   return stack.top->edge->callee == site->function ? site : site_of_top();
}

static void call_after_switch(const Registers* registers, Site* site, Addr target)
{
   on_call(registers, follow_switch(registers, site), target, N_TICKS);
}

static void jump_after_switch(const Registers* registers, Site* site, Addr target)
{
   if (!contains(site->function_range, target))
      on_jump(registers, follow_switch(registers, site), target, N_TICKS);
}

static void return_after_switch(const Registers* registers, Site* site, Addr target)
{
   on_return(registers, follow_switch(registers, site), target, N_TICKS);
}

#define SPECIALISE(helper)                                                                         \
   static void helper##_ir(const Registers* registers, Site* site, Addr target)                    \
   {                                                                                               \
      helper(registers, site, target, 1);                                                          \
   }                                                                                               \
   static void helper##_all(const Registers* registers, Site* site, Addr target)                   \
   {                                                                                               \
      helper(registers, site, target, N_TICKS);                                                    \
   }

SPECIALISE(on_call)
SPECIALISE(on_jump)
SPECIALISE(on_indirect_jump)
SPECIALISE(on_return)
SPECIALISE(on_glue_jump)
SPECIALISE(on_glue_call)

const TransferHelpers* transfer_helpers(const Function* function, Bool counts_accesses)
{
   static const TransferHelpers switching = {call_after_switch, jump_after_switch,
                                             jump_after_switch, return_after_switch};
   static const TransferHelpers by_glue[][2] = {
      [GLUE_NONE] = {{on_call_ir, on_jump_ir, on_indirect_jump_ir, on_return_ir},
                     {on_call_all, on_jump_all, on_indirect_jump_all, on_return_all}},
      [GLUE_JUMPS] = {{on_call_ir, on_glue_jump_ir, on_glue_jump_ir, on_return_ir},
                      {on_call_all, on_glue_jump_all, on_glue_jump_all, on_return_all}},
      [GLUE_CALLS] = {{on_glue_call_ir, on_glue_jump_ir, on_glue_jump_ir, on_return_ir},
                      {on_glue_call_all, on_glue_jump_all, on_glue_jump_all, on_return_all}},
   };
   return function->switches_stack ? &switching : &by_glue[function->glue][counts_accesses];
}
