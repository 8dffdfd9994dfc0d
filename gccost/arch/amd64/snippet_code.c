// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/snippet_code.h"

#include "arch/amd64/near_ticks.h"
#include "arch/amd64/paths.h"
#include "arch/amd64/trampolines.h"

static void place_step(const Step* step, SnippetInput input)
{
   const HostRegister homes[N_SLOTS] = {
      [SLOT_ZERO] = NO_BASE, [SLOT_INPUT] = input.base,    [SLOT_TICKS] = RBP, [SLOT_A] = RAX,
      [SLOT_B] = RCX,        [SLOT_CLOCK] = CLOCK_REGISTER};
   static const Opcode opcodes[] = {[STEP_LOAD] = OPCODE_LOAD,
                                    [STEP_STORE] = OPCODE_STORE,
                                    [STEP_ADD] = OPCODE_ADD,
                                    [STEP_SUBTRACT] = OPCODE_SUBTRACT,
                                    [STEP_AND] = OPCODE_AND};
   Code* code = &usual_path;
   HostRegister slot = homes[step->slot], base = homes[step->sum.base];
   Long offset = step->sum.offset + (step->sum.base == SLOT_TICKS ? OFFSET_NEAR_TICKS : 0);
   tl_assert(step->slot != SLOT_INPUT && (step->sum.base != SLOT_INPUT || step->kind == STEP_SET));
   switch (step->kind) {
   case STEP_SET:
      assemble_sum(code, slot, base, offset + (step->sum.base == SLOT_INPUT ? input.offset : 0));
      break;
   case STEP_BITS:
      assemble_bits(code, slot, base, offset, step->amount);
      break;
   case STEP_PREFETCH:
      assemble_prefetch(code, base, offset);
      break;
   case STEP_INCREASE:
      assemble_memory_constant(code, CONSTANT_ADD, base, offset, step->amount);
      break;
   case STEP_IF_ABOVE:
      assemble_constant(code, CONSTANT_COMPARE, slot, step->amount);
      paths_begin_detour(IF_ABOVE);
      break;
   case STEP_STORE_HALF:
      assemble_half_memory(code, OPCODE_STORE, slot, base, offset);
      break;
   case STEP_COUNT_DOWN:
      assemble_memory_constant(code, CONSTANT_ADD, base, offset, -step->amount);
      paths_begin_detour(IF_NEGATIVE);
      break;
   case STEP_IF_DIFFERS:
      assemble_memory_constant(code, CONSTANT_COMPARE, base, offset, step->amount);
      paths_begin_detour(IF_DIFFERENT);
      break;
   default:
      assemble_memory(code, opcodes[step->kind], slot, base, offset);
   }
}

static void place_rare_call(const RareCall* call, SnippetInput input, Bool keeps_vectors)
{
   if (keeps_vectors)
      assemble_call_through(&rare_path, &trampoline_save_vectors);
   assemble_sum(&rare_path, RAX, input.base, input.offset + call->offset);
   assemble_sum(&rare_path, RDX, NO_BASE, call->argument);
   assemble_call_through(&rare_path, trampoline_to(call->helper));
   if (keeps_vectors)
      assemble_call_through(&rare_path, &trampoline_restore_vectors);
}

void snippet_code_place(const Snippet* snippet, SnippetInput input, Bool keeps_vectors)
{
   for (UInt i = 0; i < snippet->n_steps; i++)
      place_step(&snippet->steps[i], input);
   if (snippet->call.helper) {
      place_rare_call(&snippet->call, input, keeps_vectors);
      paths_end_detour();
   }
}
