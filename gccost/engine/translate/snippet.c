// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/snippet.h"

#include "arch/host_code.h"
#include "engine/costs/counters.h"
#include "engine/translate/ir.h"

static Bool has_host_code;
static Snippet snippet;
static UInt n_steps_outside_ir;

void snippets_init(Bool prefers_ir)
{
   has_host_code = !prefers_ir && host_code_turn_on((TickPlace){&counters.ticks, N_TICKS});
}

static void add(Step step)
{
   tl_assert(snippet.n_steps < MOST_STEPS);
   snippet.steps[snippet.n_steps++] = step;
}

void snippet_step(StepKind kind, Slot slot, Sum sum)
{
   add((Step){kind, slot, sum});
}

void snippet_bits(Slot slot, Slot from, UInt shift, Long mask)
{
   add((Step){STEP_BITS, slot, {from, shift}, mask});
}

void snippet_increase(Sum address, Long amount)
{
   add((Step){STEP_INCREASE, SLOT_ZERO, address, amount});
}

void snippet_leave(StepKind kind, Slot slot, Sum address, Long amount, RareCall call)
{
   tl_assert(!snippet.call.helper);
   snippet.call = call;
   add((Step){kind, slot, address, amount});
}

// The atom that each slot holds, and the bit that says whether the snippet has been left.
static IRExpr *slots[N_SLOTS], *has_left;

static IRExpr* ir_sum(IRSB* block, Sum sum)
{
   if (sum.base == SLOT_TICKS) // with no host code, they never move
      return ir_word((Addr)counters.ticks + sum.offset);
   return sum.base == SLOT_ZERO ? ir_word(sum.offset)
                                : ir_offset(block, slots[sum.base], sum.offset);
}

// IR cannot skip a step, so once the snippet is left, its stores go where nothing reads them.
static void ir_store_at(IRSB* block, Sum sum, IRExpr* value)
{
   static UWord nowhere;
   IRExpr* address = ir_sum(block, sum);
   if (has_left)
      address = ir_assign(block, Ity_I64, IRExpr_ITE(has_left, ir_pointer(&nowhere), address));
   ir_store(block, address, value);
}

// Gives the new value.
static IRExpr* ir_increase(IRSB* block, Sum sum, Long amount)
{
   IRExpr* value =
      ir_compute(block, Iop_Add64, ir_load(block, ir_sum(block, sum)), ir_word(amount));
   ir_store_at(block, sum, value);
   return value;
}

static void ir_leave_if(IRSB* block, IROp comparison, IRExpr* a, IRExpr* b)
{
   has_left = ir_compare(block, comparison, a, b);
   ir_call(block, has_left, snippet.call.helper,
           mkIRExprVec_3(ir_sum(block, (Sum){SLOT_INPUT, snippet.call.offset}),
                         ir_word(snippet.call.argument), slots[SLOT_CLOCK]));
}

static void ir_step(IRSB* block, const Step* step)
{
   static const IROp operations[] = {
      [STEP_ADD] = Iop_Add64, [STEP_SUBTRACT] = Iop_Sub64, [STEP_AND] = Iop_And64};
   IRExpr **slot = &slots[step->slot], *amount = ir_word(step->amount);
   switch (step->kind) {
   case STEP_SET:
      *slot = ir_sum(block, step->sum);
      break;
   case STEP_BITS:
      *slot = ir_compute(block, Iop_And64,
                         ir_compute(block, Iop_Shr64, slots[step->sum.base],
                                    IRExpr_Const(IRConst_U8(step->sum.offset))),
                         amount);
      break;
   case STEP_LOAD:
      *slot = ir_load(block, ir_sum(block, step->sum));
      break;
   case STEP_ADD:
   case STEP_SUBTRACT:
   case STEP_AND:
      *slot =
         ir_compute(block, operations[step->kind], *slot, ir_load(block, ir_sum(block, step->sum)));
      break;
   case STEP_STORE:
      ir_store_at(block, step->sum, *slot);
      break;
   case STEP_STORE_HALF:
      ir_store_at(block, step->sum, ir_assign(block, Ity_I32, IRExpr_Unop(Iop_64to32, *slot)));
      break;
   case STEP_PREFETCH: // IR has none
      break;
   case STEP_INCREASE:
      ir_increase(block, step->sum, step->amount);
      break;
   case STEP_IF_ABOVE:
      ir_leave_if(block, Iop_CmpLT64U, amount, *slot);
      break;
   case STEP_COUNT_DOWN:
      ir_leave_if(block, Iop_CmpLT64S, ir_increase(block, step->sum, -step->amount), ir_word(0));
      break;
   case STEP_IF_DIFFERS:
      ir_leave_if(block, Iop_CmpNE64, ir_load(block, ir_sum(block, step->sum)), amount);
      break;
   }
}

void snippets_begin_block(void)
{
   slots[SLOT_ZERO] = slots[SLOT_CLOCK] = ir_word(0);
   n_steps_outside_ir = 0;
}

UInt snippets_steps_outside_ir(void)
{
   return n_steps_outside_ir;
}

void snippet_emit(IRSB* block, IRExpr* input)
{
   if (has_host_code) {
      host_code_add(block, input, &snippet);
      n_steps_outside_ir += snippet.n_steps;
   } else {
      slots[SLOT_INPUT] = input ? input : slots[SLOT_ZERO];
      has_left = NULL;
      for (UInt i = 0; i < snippet.n_steps; i++)
         ir_step(block, &snippet.steps[i]);
   }
   snippet.call.helper = NULL;
   snippet.n_steps = 0;
}
