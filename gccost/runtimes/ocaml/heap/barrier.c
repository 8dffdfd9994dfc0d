// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/barrier.h"

#include "engine/stacks/backtrace.h"
#include "engine/translate/instrument.h"
#include "engine/translate/ir.h"
#include "runtimes/ocaml/heap/chains.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/kinds.h"
#include "runtimes/ocaml/origin.h"
#include "runtimes/ocaml/sites.h"

enum { MEAN_PERIOD = 128 };

static Long stores_until_sample = MEAN_PERIOD;

static StoreKind kind_of_store(UWord old, UWord value)
{
   UWord header, first_field;
   if (value & 1)
      return old & 1 ? STORE_OF_INTEGER : STORE_OF_POINTER;
   if (!value_header(value, &header) || !guest_read_word(value, &first_field))
      return STORE_OF_POINTER;
   BlockKind kind = ocaml_kind_of_special(value, header);
   return kind == BLOCK_FLOAT || kind == BLOCK_BOXED_INTEGER ? STORE_OF_BOX : STORE_OF_POINTER;
}

// The gaps are random, so that a loop cannot keep in step with them.
static void on_sample(const Registers* registers, UWord is_first_store)
{
   static UInt seed = 1;
   stores_until_sample = 1 + (VG_(random)(&seed) >> 8) % (2 * MEAN_PERIOD - 1);
   Addr field = guest_argument(registers, 0);
   UWord value = guest_argument(registers, 1), old;
   if (!counters.counting || !ocaml_heap_is_followed() || !guest_read_word(field, &old))
      return;
   Site* site = ocaml_site_of(stack_user_spot());
   site->traits.stores[kind_of_store(is_first_store ? 1 : old, value)] += MEAN_PERIOD;
   // Filling a young block is part of making it, as when List.map of OCaml 5 sets a cell's tail.
   // The program cannot clear that link, so the blame goes to whichever store keeps the block.
   if (!is_first_store || !range_contains(running_domain->minor_heap, field))
      ocaml_chains_note_store(site, field, value, MEAN_PERIOD);
}

// A hook would slow every call. A function's first instruction begins a block, so the registers are
// up to date there.
static void before_instruction(IRSB* block, Placement place, const Instruction* instruction)
{
   if (instruction->address != place.range.start)
      return;
   Bool is_first_store = ocaml_runtime_function_is(place.function, "caml_initialize");
   if (!is_first_store && !ocaml_runtime_function_is(place.function, "caml_modify"))
      return;
   IRExpr* left = ir_add_to_word(block, ir_pointer(&stores_until_sample), 0, ir_word(-1UL));
   ir_call(block, ir_compare(block, Iop_CmpLE64S, left, ir_word(0)), on_sample,
           mkIRExprVec_2(IRExpr_GSPTR(), ir_word(is_first_store)));
}

void ocaml_barrier_init(void)
{
   static const Instrumenter instrumenter = {before_instruction, NULL};
   instrument_add(&instrumenter);
}
