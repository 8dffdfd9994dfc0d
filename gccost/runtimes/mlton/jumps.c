// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/mlton/jumps.h"

#include "engine/stacks/backtrace.h"
#include "engine/stacks/flat.h"
#include "engine/stacks/frames.h"
#include "engine/translate/rewrite.h"
#include "runtimes/mlton/code.h"
#include "runtimes/mlton/layout.h"

// ML frames have stack pointers of their own, which fall from here and so are on no real stack.
#define FIRST_ML_SP (BOTTOM_SP - 1)
#define LAST_ML_SP ((Addr)1 << 63)

static const Addr no_bottom;
static const Addr* stack_bottom = &no_bottom; // in the runtime's state, once it has been found

ALWAYS_INLINE Addr sp_of(Addr frame_bottom)
{
   return FIRST_ML_SP - ((frame_bottom - *stack_bottom) % (LAST_ML_SP / 2));
}

ALWAYS_INLINE Bool is_ml_frame(FrameView frame)
{
   return frame.sp >= LAST_ML_SP && frame.sp != BOTTOM_SP;
}

ALWAYS_INLINE void pop(void)
{
   if (LIKELY(can_pop_quickly()))
      pop_quickly(N_TICKS);
   else
      frames_unwind_top();
}

// Ends the frames that have made tail calls since the callee's own did.
static void loop_back(const Function* callee, Addr sp)
{
   FrameView frame = frame_innermost();
   while (frame.sp == sp && frame.edge->callee != callee)
      frame = frame_at(segment_running(), frame.depth - 1);
   while (frame.sp == sp && frame_innermost().depth != frame.depth)
      pop();
}

// The top of the ML stack, which at a jump is the bottom of the callee's frame. Native code keeps
// it in the frame pointer, and uses the stack pointer as a scratch register.
ALWAYS_INLINE Addr stack_top(const Registers* registers)
{
   return guest_frame_pointer(registers);
}

static void call(const Registers* registers, Spot* spot, Addr target)
{
   Edge* edge = edge_find(spot, target, counters.role, registers);
   Addr sp = sp_of(stack_top(registers));
   if (function_active_in(edge->callee)) {
      edge_count_call(edge);
      loop_back(edge->callee, sp);
   } else if (LIKELY(can_push_quickly(edge))) {
      push_quickly(edge, sp, 0, N_TICKS);
   } else {
      frames_push(edge, sp, 0, registers);
   }
}

static void enter_unseen(const Registers* registers, Addr address, Addr sp)
{
   Function* function = function_at(address).function;
   if (function_active_in(function))
      return;
   Spot* spot = code_whole_spot(frame_innermost().edge->callee);
   Edge* edge = edge_find(spot, address, counters.role, registers);
   frames_push(edge, sp, 0, registers);
   frames_discount_unless_entry(edge);
}

// No other field of the state has that value, but for the stack's top while it is empty.
static void find_stack_bottom(void)
{
   MltonStack extent;
   Range state = mlton_variable(mlton_layout.state);
   if (!mlton_stack_at(mlton_running_stack(), &extent))
      return;
   for (Addr at = state.start; at < state.end; at += sizeof(Addr))
      if (guest_pointer_at(at) == extent.bottom)
         stack_bottom = (const Addr*)at;
}

// After a switch of threads, the frames are read from the new stack. A very deep one loses its
// outermost, so that a switch takes a bounded time.
static NOINLINE void rebuild(const Registers* registers, Addr target)
{
   enum { DEEPEST = 1024 };
   static MltonFrame found[DEEPEST];
   if (stack_bottom == &no_bottom)
      find_stack_bottom();
   while (is_ml_frame(frame_innermost()))
      pop();
   UInt count = 0;
   for (Addr top = stack_top(registers);
        count < DEEPEST && mlton_frame_below(top, *stack_bottom, &found[count]); count++)
      top = found[count].bottom;
   while (count-- > 0)
      enter_unseen(registers, found[count].return_address, sp_of(found[count].bottom));
   enter_unseen(registers, target, sp_of(stack_top(registers)));
}

static struct {
   Addr address;
   const Function* function;
} recent_targets[1024];

static const Function* function_of(Addr target)
{
   UWord slot = target / 16 % COUNT_OF(recent_targets);
   if (UNLIKELY(recent_targets[slot].address != target)) {
      recent_targets[slot].function = function_at(target).function;
      recent_targets[slot].address = target;
   }
   return recent_targets[slot].function;
}

// A return, a raise, a `case`, or a switch of threads.
static void jump_indirectly(const Registers* registers, Spot* spot, Addr target)
{
   Addr sp = sp_of(stack_top(registers));
   const Function* function =
      range_contains(spot->function_range, target) ? spot->function : function_of(target);
   while (frame_innermost().sp <= sp && is_ml_frame(frame_innermost()) &&
          frame_innermost().edge->callee != function)
      pop();
   if (UNLIKELY(!function_active_in(function)))
      rebuild(registers, target);
}

static void count_own_call(const Registers* registers, Spot* spot)
{
   edge_count_call(edge_find(spot, spot->function_range.start, counters.role, registers));
}

// The engine takes a jump within a function for a loop. One to the function's start is a call if
// it has stored a return address.
static IRSB* notice_own_call(IRSB* block, Placement place)
{
   if (block->jumpkind != Ijk_Boring || block->next->tag != Iex_Const ||
       block->next->Iex.Const.con->Ico.U64 != place.range.start ||
       mlton_origin(place.function) != MLTON_ML)
      return block;
   const IRStmt* jump = NULL;
   Bool stores_return = False;
   for (Int i = 0; i < block->stmts_used; i++) {
      const IRStmt* statement = block->stmts[i];
      const IRExpr* stored = statement->tag == Ist_Store ? statement->Ist.Store.data : NULL;
      jump = statement->tag == Ist_IMark ? statement : jump;
      stores_return |= stored && stored->tag == Iex_Const &&
                       stored->Iex.Const.con->tag == Ico_U64 &&
                       range_contains(place.range, stored->Iex.Const.con->Ico.U64);
   }
   if (stores_return && jump) {
      Spot* spot = code_spot(place, jump->Ist.IMark.addr, jump->Ist.IMark.len);
      ir_call(block, NULL, count_own_call, mkIRExprVec_2(IRExpr_GSPTR(), ir_pointer(spot)));
   }
   return block;
}

static void on_function(Function* function)
{
   static const JumpHelpers helpers = {call, jump_indirectly};
   if (mlton_origin(function) == MLTON_ML)
      function->jumps = mlton_layout.is_known ? &helpers : &flat_jumps;
}

static void on_unload(Binary* binary)
{
   if (binary != mlton_layout.runtime)
      return;
   stack_bottom = &no_bottom;
   VG_(memset)(recent_targets, 0, sizeof recent_targets);
}

void mlton_jumps_init(void)
{
   functions_observe(STAGE_REFINE, on_function);
   binaries_observe_unload(on_unload);
   rewrite_add(notice_own_call);
}
