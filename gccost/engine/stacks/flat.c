// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/flat.h"

#include "engine/stacks/frames.h"

static NOINLINE void jump_slowly(const Registers* registers, Spot* spot, Addr target)
{
   while (stack.top->kind.flags & FRAME_TAIL)
      frames_unwind_top();
   Spot* origin = code_whole_spot(stack.top->edge->callee);
   Edge* edge = edge_find(origin, target, counters.role, registers);
   if (!edge->callee->jumps && edge->callee->glue == GLUE_NONE)
      edge->callee->jumps = &flat_jumps;
   frames_push(edge, stack.top->sp, FRAME_TAIL, registers);
   frames_discount_unless_entry(edge);
}

static void jump(const Registers* registers, Spot* spot, Addr target)
{
   if (range_contains(spot->function_range, target))
      return;
   const Frame* top = stack.top;
   Bool is_only_frame = top->kind.flags == FRAME_TAIL && !(top[-1].kind.flags & FRAME_TAIL);
   Edge* edge = is_only_frame ? edge_recall(top->edge->spot, target, counters.role) : NULL;
   if (UNLIKELY(!edge || edge->frame.flags)) {
      jump_slowly(registers, spot, target);
      return;
   }
   if (can_pop_quickly())
      pop_quickly(N_TICKS);
   else
      frames_unwind_top();
   frame_push(edge, stack.top->sp, FRAME_TAIL, N_TICKS);
   frames_discount_unless_entry(edge);
}

const JumpHelpers flat_jumps = {jump, jump};
