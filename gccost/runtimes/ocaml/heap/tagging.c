// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/tagging.h"

#include "engine/costs/switches.h"
#include "engine/stacks/backtrace.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/abi/descriptors.h"
#include "runtimes/ocaml/abi/machine.h"
#include "runtimes/ocaml/abi/state.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

enum { TAGS_AHEAD = 128 }; // in bytes. The heap fills downward

static Range assembly; // as linked: the runtime's glue, which only saves the young pointer

static void on_sample(Addr address, Spot* spot, UWord words)
{
   double weight = (double)paths_take_sample() / (double)words;
   if (!ocaml_heap_is_followed())
      return;
   const Context* context = site_context_now();
   ocaml_resolve_spot(spot, context);
   Path* first = path_of((Culprit){spot, context});
   for (Spot* block = spot; block; block = spot_next_block(block)) {
      UWord own = spot_data(block)->words ? spot_data(block)->words : words;
      path_weigh(block == spot ? first : path_of((Culprit){block, context}), WEIGHT_YOUNG,
                 weight * (double)own);
   }
   if (!running_domain->samples)
      running_domain->samples = NEW_ARRAY(YoungSample);
   VG_(addToXA)(running_domain->samples, &(YoungSample){address, first, weight, work_now()});
}

// An allocation's spot, or NULL in library code, and above that its words.
enum { WORDS_SHIFT = 48 };

static void on_sampled_allocation(Addr young_ptr, UWord allocation, Long clock)
{
   Spot* spot = (Spot*)(allocation & ((1UL << WORDS_SHIFT) - 1));
   on_sample(young_ptr, spot ? spot : stack_user_spot(), allocation >> WORDS_SHIFT);
}

static void before_instruction(IRSB* block, Placement place, const Instruction* instruction)
{
   Descriptor descriptor;
   if (ocaml_origin(place.function) != ORIGIN_OCAML ||
       ocaml_allocation_at(instruction->address, instruction->size, &descriptor) != DESCRIBED)
      return;
   Spot* spot = place.function->is_library
                   ? NULL
                   : ocaml_allocation_spot(place, instruction->address, &descriptor);
   snippet_step(STEP_SET, SLOT_A, (Sum){SLOT_INPUT});
   snippet_bits(SLOT_A, SLOT_A, HEAP_TO_TAGS_SHIFT, -1);
   snippet_step(STEP_AND, SLOT_A, sum_of_pointer(&running_tags.mask));
   snippet_step(STEP_ADD, SLOT_A, sum_of_pointer(&running_tags.slots));
   if (spot) {
      snippet_step(STEP_SET, SLOT_B, (Sum){SLOT_ZERO, tag_of(spot)});
   } else {
      backtrace_load_user_spot(SLOT_B);
      snippet_bits(SLOT_B, SLOT_B, TAG_SHIFT, -1);
   }
   if (!switches.is_instrumenting || switches.may_toggle) {
      snippet_step(STEP_SET, SLOT_B, (Sum){SLOT_B, TAG_UNCOUNTED});
      snippet_step(STEP_ADD, SLOT_B, sum_of_pointer(&counters.counting)); // -1 takes that off
   }
   snippet_step(STEP_STORE_HALF, SLOT_B, (Sum){SLOT_A});
   snippet_step(STEP_PREFETCH, SLOT_ZERO, (Sum){SLOT_A, -TAGS_AHEAD});

   UWord words = 0;
   for (UInt i = 0; i < descriptor.n_blocks; i++)
      words += descriptor.block_sizes[i] + 2;
   snippet_leave(STEP_COUNT_DOWN, SLOT_ZERO, sum_of_pointer(&words_until_sample), words,
                 (RareCall){on_sampled_allocation, 0, (UWord)spot | words << WORDS_SHIFT});
   snippet_emit(block, ir_register(block, OFFSET_YOUNG_PTR));
}

// C code allocates by lowering the young pointer in the domain state. `spot` is NULL in library
// code.
static void on_young_ptr_store(const Addr* young_ptr, Addr value, Spot* spot)
{
   Addr state = (Addr)young_ptr - STATE_YOUNG_PTR;
   if (UNLIKELY(state != running_domain->state ||
                !range_contains(running_domain->minor_heap, value))) {
      ocaml_domain_refresh();
      if (!range_contains(running_domain->minor_heap, value))
         return;
   }
   if (value >= *young_ptr)
      return;
   spot = spot ? spot : stack_user_spot();
   *tags_slot(running_tags, value) =
      tag_of(spot) + TAG_BY_C + (counters.counting ? 0 : TAG_UNCOUNTED);
   UWord words = (*young_ptr - value + sizeof(UWord) - 1) / sizeof(UWord);
   words_until_sample -= (Long)words;
   if (words_until_sample < 0)
      on_sample(value, spot, words);
}

static Bool is_at_young_ptr_offset(const IRSB* block, const IRExpr* address)
{
   const IRExpr* sum = ir_definition(block, address);
   return sum->tag == Iex_Binop && sum->Iex.Binop.op == Iop_Add64 &&
          sum->Iex.Binop.arg2->tag == Iex_Const &&
          sum->Iex.Binop.arg2->Iex.Const.con->Ico.U64 == STATE_YOUNG_PTR;
}

static void before_access(IRSB* block, Placement place, const Instruction* instruction,
                          const Access* access)
{
   Function* function = place.function;
   if (!access->stored || !ocaml_is_in_runtime(function) ||
       range_contains(assembly, function->linked.start) ||
       typeOfIRExpr(block->tyenv, access->stored) != Ity_I64 ||
       !is_at_young_ptr_offset(block, access->address))
      return;
   IRExpr* young_ptr = ir_offset(block, ocaml_emit_state(block), STATE_YOUNG_PTR);
   IRExpr* spot = ir_pointer(function->is_library ? NULL : code_whole_spot(function));
   ir_call(block, ir_compare(block, Iop_CmpEQ64, access->address, young_ptr), on_young_ptr_store,
           mkIRExprVec_3(access->address, access->stored, spot));
}

void ocaml_tagging_init(void)
{
   static const Instrumenter instrumenter = {before_instruction, before_access};
   const Symbol* start = binary_find_symbol(ocaml_abi.runtime, "caml_system__code_begin");
   const Symbol* end = binary_find_symbol(ocaml_abi.runtime, "caml_system__code_end");
   if (start && end)
      assembly = (Range){start->address, end->address};
   instrument_add(&instrumenter);
}
