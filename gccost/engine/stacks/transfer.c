// SPDX-License-Identifier: GPL-2.0-or-later
// Most transfers only push or pop a plain frame. Each helper does that without calling anything,
// so that it saves no registers, and hands every other case to frames.c as its last act.
#include "engine/stacks/transfer.h"

#include "engine/stacks/fiber.h"
#include "engine/stacks/frames.h"
#include "engine/translate/ir.h"

static void on_call_all(const Registers* registers, Spot* spot, Addr target);
static void on_jump_all(const Registers* registers, Spot* spot, Addr target);

// Unless it is, a call is on another stack, or frames were left without a return.
ALWAYS_INLINE Bool is_below_top(Addr sp)
{
   return sp + PUSHED_BY_CALL <= stack.top->sp;
}

static NOINLINE void call_any(const Registers* registers, Spot* spot, Addr target)
{
   Addr sp = guest_stack_pointer(registers);
   Edge* edge = edge_recall(spot, target, counters.role);
   if (LIKELY(can_push_quickly(edge) && is_below_top(sp)))
      push_quickly(edge, sp, 0, N_TICKS);
   else
      frames_call(registers, spot, target);
}

ALWAYS_INLINE void on_call(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Addr sp = guest_stack_pointer(registers);
   Edge* edge = edge_recall_any(spot, target, counters.role);
   if (LIKELY(can_push_simply(edge) && is_below_top(sp)))
      frame_push(edge, sp, 0, n_ticks);
   else
      call_any(registers, spot, target);
}

// A call may go upward, as when code on a fiber calls C, on the thread's own stack.
static NOINLINE void call_directly(const Registers* registers, Edge* edge, Addr target)
{
   Addr sp = guest_stack_pointer(registers);
   if (UNLIKELY(edge->ready_role != counters.role))
      on_call_all(registers, edge->spot, target);
   else if (!is_below_top(sp) && frames_are_stale(sp))
      frames_call(registers, edge->spot, target);
   else if (LIKELY(can_push_quickly(edge)))
      push_quickly(edge, sp, 0, N_TICKS);
   else
      frames_push(edge, sp, 0, registers);
}

ALWAYS_INLINE void on_direct_call(const Registers* registers, Edge* edge, Addr target, UInt n_ticks)
{
   Addr sp = guest_stack_pointer(registers);
   if (LIKELY(edge->simple_role == counters.role && stack.top != stack.last_slot &&
              is_below_top(sp)))
      frame_push(edge, sp, 0, n_ticks);
   else
      call_directly(registers, edge, target);
}

ALWAYS_INLINE void on_return(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   if (UNLIKELY(stack.top->sp + PUSHED_BY_CALL != guest_stack_pointer(registers))) {
      frames_return_elsewhere(registers, target);
      return;
   }
   if (LIKELY(stack.top != stack.last_watched && stack.top->kind.flags == 0)) {
      pop_quickly(n_ticks);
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

// If the callee has a frame already, the jump may close a loop.
ALWAYS_INLINE Bool can_jump_quickly(const Edge* edge)
{
   return can_push_quickly(edge) && functions_active_in[edge->frame.callee_id] != stack.segment_id;
}

ALWAYS_INLINE void on_jump(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Edge* edge = edge_recall(spot, target, counters.role);
   if (LIKELY(can_jump_quickly(edge)))
      push_quickly(edge, stack.top->sp, FRAME_TAIL, n_ticks);
   else
      frames_jump(registers, spot, target);
}

ALWAYS_INLINE void on_direct_jump(const Registers* registers, Edge* edge, Addr target, UInt n_ticks)
{
   if (LIKELY(edge->ready_role == counters.role && can_jump_quickly(edge)))
      push_quickly(edge, stack.top->sp, FRAME_TAIL, n_ticks);
   else
      on_jump_all(registers, edge->spot, target);
}

// Where a call pushes nothing, setcontext may jump back into its caller with the stack pointer of a
// tail call.
ALWAYS_INLINE Bool resumes_open_function(Spot* spot, Addr target)
{
   const Edge* edge = edge_recall(spot, target, counters.role);
   return !(edge && edge->is_entry) && !function_starts_at(target) &&
          function_active_in(function_at(target).function) == stack.segment_id;
}

// A switch statement, a tail call, or a raise.
ALWAYS_INLINE void on_indirect_jump(const Registers* registers, Spot* spot, Addr target,
                                    UInt n_ticks)
{
   Addr sp = guest_stack_pointer(registers);
   if (range_contains(spot->function_range, target) && sp <= stack.top->sp)
      return;
   if (LIKELY(sp == stack.top->sp && (PUSHED_BY_CALL || !resumes_open_function(spot, target))))
      on_jump(registers, spot, target, n_ticks);
   else
      frames_jump_off(registers, spot, target);
}

Bool transfer_is_likely_switch(Placement place)
{
   enum { LARGE = 4096 };
   const Function* function = place.function;
   return function->glue == GLUE_NONE && !function->jumps && !function->switches_stack &&
          place.range.end - place.range.start >= LARGE;
}

// The opposite of on_indirect_jump's first test.
IRExpr* transfer_emit_leaves(IRSB* block, Placement place, IRExpr* target)
{
   IRExpr* top = ir_load(block, ir_pointer(&stack.top));
   IRExpr* is_raise =
      ir_compare(block, Iop_CmpLT64U, ir_load(block, ir_offset(block, top, offsetof(Frame, sp))),
                 ir_register(block, OFFSET_STACK_POINTER));
   IRExpr* size =
      ir_assign(block, Ity_I64,
                IRExpr_ITE(is_raise, ir_word(0), ir_word(place.range.end - place.range.start)));
   return ir_compare(block, Iop_CmpLE64U, size, ir_offset(block, target, -place.range.start));
}

ALWAYS_INLINE Edge* recall_onward_edge(Addr target)
{
   return edge_recall(stack.top->edge, target, counters.role);
}

ALWAYS_INLINE Bool is_plain_glue(const Spot* spot)
{
   return stack.top != stack.last_watched && stack.top->kind.callee_id == spot->function->id;
}

ALWAYS_INLINE void on_glue_jump(const Registers* registers, Spot* spot, Addr target, UInt n_ticks)
{
   Bool is_simple = is_plain_glue(spot) && !(stack.top->kind.flags & (FRAME_PART | FRAME_SPECIAL));
   Edge* edge = is_simple ? recall_onward_edge(target) : NULL;
   if (UNLIKELY(!can_push_quickly(edge) ||
                ((stack.top->kind.flags & FRAME_TAIL) &&
                 functions_active_in[edge->frame.callee_id] == stack.segment_id))) {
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

#define SPECIALISE(helper, From)                                                                   \
   static NOINLINE void helper##_ir(const Registers* registers, From* from, Addr target)           \
   {                                                                                               \
      helper(registers, from, target, 1);                                                          \
   }                                                                                               \
   static NOINLINE void helper##_all(const Registers* registers, From* from, Addr target)          \
   {                                                                                               \
      helper(registers, from, target, N_TICKS);                                                    \
   }

SPECIALISE(on_call, Spot)
SPECIALISE(on_direct_call, Edge)
SPECIALISE(on_jump, Spot)
SPECIALISE(on_direct_jump, Edge)
SPECIALISE(on_indirect_jump, Spot)
SPECIALISE(on_return, Spot)
SPECIALISE(on_glue_jump, Spot)
SPECIALISE(on_glue_call, Spot)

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
   on_return_all(registers, follow_switch(registers, spot), target);
}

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

DirectHelper transfer_shortcut(TransferHelper helper)
{
   return helper == on_call_all   ? on_direct_call_all
          : helper == on_call_ir  ? on_direct_call_ir
          : helper == on_jump_all ? on_direct_jump_all
          : helper == on_jump_ir  ? on_direct_jump_ir
                                  : NULL;
}
