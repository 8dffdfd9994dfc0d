// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/flat.h"

#include "engine/stacks/frames.h"

static NOINLINE void jump_slowly(const Registers* registers, Site* site, Addr target)
{
   while (stack.top->flags & FRAME_TAIL)
      frames_unwind_top();
   Site* origin = code_whole_site(stack.top->edge->callee);
   Edge* edge = edge_lookup(origin, target, counters.role, registers);
   site->recent_onward_edge = *edge_shared_slot(origin, target, counters.role) = edge;
   if (!edge->callee->jumps && edge->callee->glue == GLUE_NONE)
      edge->callee->jumps = &flat_jumps;
   frames_push(edge, stack.top->sp, FRAME_TAIL, registers);
   frames_discount_unless_entry(edge);
}

static void jump(const Registers* registers, Site* site, Addr target)
{
   if (range_contains(site->function_range, target))
      return;
   const Frame* top = stack.top;
   Bool is_only_frame = top->flags == FRAME_TAIL && !(top[-1].flags & FRAME_TAIL);
   Edge* edge = is_only_frame
                   ? edge_recall(&site->recent_onward_edge, top->edge->site, target, counters.role)
                   : NULL;
   if (UNLIKELY(!edge || edge->frame_flags)) {
      jump_slowly(registers, site, target);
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
