// SPDX-License-Identifier: GPL-2.0-or-later
// Most transfers only push or pop a plain frame. Each helper does that without calling anything,
// so that it saves no registers, and hands every other case to frames.c as its last act.
#include "engine/stacks/transfer.h"

#include "engine/stacks/fiber.h"
#include "engine/stacks/frames.h"

ALWAYS_INLINE void on_call(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Addr sp = guest_stack_pointer(registers);
   Edge* edge = edge_recall(&spot->recent_edge, spot, target, counters.role);
   if (LIKELY(can_push_quickly(edge) && !frames_are_stale(sp)))
      push_quickly(edge, sp, 0, n_ticks);
   else
      frames_call(registers, spot, target);
}

ALWAYS_INLINE void on_return(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   if (UNLIKELY(stack.top->sp + PUSHED_BY_CALL != guest_stack_pointer(registers))) {
      frames_return_elsewhere(registers, target);
      return;
   }
   UInt flags;
   do {
      if (UNLIKELY(!can_pop_quickly())) {
         frames_end_call(registers);
         return;
      }
      flags = pop_quickly(n_ticks);
   } while (flags & FRAME_TAIL);
   if (flags & FRAME_VIA_GLUE)
      frame_resume_glue(n_ticks);
}

ALWAYS_INLINE void on_jump(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Edge* edge = edge_recall(&spot->recent_edge, spot, target, counters.role);
   if (LIKELY(can_push_quickly(edge) && edge->callee->active_in != stack.segment_id))
      push_quickly(edge, stack.top->sp, FRAME_TAIL, n_ticks);
   else
      frames_jump(registers, spot, target);
}

// A switch statement, a tail call, or a raise.
ALWAYS_INLINE void on_indirect_jump(const Registers* registers, Spot* spot, Addr target,
                                    UInt n_ticks)
{
   Addr sp = guest_stack_pointer(registers);
   if (range_contains(spot->function_range, target) && sp <= stack.top->sp)
      return;
   if (LIKELY(sp == stack.top->sp))
      on_jump(registers, spot, target, n_ticks);
   else
      frames_jump_off(registers, spot, target);
}

ALWAYS_INLINE Edge* recall_onward_edge(Addr target)
{
   Spot* origin = stack.top->edge->spot;
   return edge_recall(&origin->recent_onward_edge, origin, target, counters.role);
}

ALWAYS_INLINE Bool is_plain_glue(const Spot* spot)
{
   return stack.top != stack.last_watched && stack.top->edge->callee == spot->function;
}

ALWAYS_INLINE void on_glue_jump(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Bool is_simple = is_plain_glue(spot) && !(stack.top->flags & (FRAME_PART | FRAME_SPECIAL));
   Edge* edge = is_simple ? recall_onward_edge(target) : NULL;
   if (UNLIKELY(!can_push_quickly(edge) ||
                ((stack.top->flags & FRAME_TAIL) && edge->callee->active_in == stack.segment_id))) {
      frames_glue_jump(registers, spot, target);
      return;
   }
   Addr sp = stack.top->sp;
   push_quickly(edge, sp, pop_quickly(n_ticks), n_ticks);
}

ALWAYS_INLINE void on_glue_call(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Edge* edge = is_plain_glue(spot) ? recall_onward_edge(target) : NULL;
   if (UNLIKELY(!can_push_quickly(edge))) {
      frames_glue_call(registers, spot, target);
      return;
   }
   frame_stop_plain(stack.top, n_ticks);
   frame_pause_glue();
   push_quickly(edge, guest_stack_pointer(registers), FRAME_VIA_GLUE, n_ticks);
}

void transfer_to_resolver(const Registers* registers, Spot* spot, Addr target)
{
   function_at(target).function->glue = GLUE_JUMPS;
   frames_glue_jump(registers, spot, target);
}

// After a switch of stacks, the caller is whichever function is on top of the new one.
static Spot* follow_switch(const Registers* registers, Spot* spot)
{
   fiber_follow_switch(registers);
   Function* top = stack.top->edge->callee;
   return top == spot->function ? spot : code_whole_spot(top);
}

static void call_after_switch(const Registers* registers, Spot* spot, Addr target)
{
   fiber_follow_switch(registers);
   frames_reenter(registers, spot->function, spot->address);
   frames_call(registers, spot, target);
}

static void jump_after_switch(const Registers* registers, Spot* spot, Addr target)
{
   if (!range_contains(spot->function_range, target))
      frames_jump(registers, follow_switch(registers, spot), target);
}

static void return_after_switch(const Registers* registers, Spot* spot, Addr target)
{
   on_return(registers, follow_switch(registers, spot), target, N_TICKS);
}

#define SPECIALISE(helper)                                                                         \
   static void helper##_ir(const Registers* registers, Spot* spot, Addr target)                    \
   {                                                                                               \
      helper(registers, spot, target, 1);                                                          \
   }                                                                                               \
   static void helper##_all(const Registers* registers, Spot* spot, Addr target)                   \
   {                                                                                               \
      helper(registers, spot, target, N_TICKS);                                                    \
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
   if (function->jumps) {
      static TransferHelpers custom;
      custom = by_glue[GLUE_NONE][counts_accesses];
      custom.jump = function->jumps->direct;
      custom.indirect_jump = function->jumps->indirect;
      return &custom;
   }
   return function->switches_stack ? &switching : &by_glue[function->glue][counts_accesses];
}
