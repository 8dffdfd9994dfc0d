// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/top_level.h"

#include "engine/stacks/edge.h"
#include "runtimes/described/collections.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/fibers.h"
#include "runtimes/ocaml/heap/domain.h"
#include "runtimes/ocaml/origin.h"

static XArray* dropped; // UWord
static ULong moves_before;

static ULong moves_so_far(void)
{
   ULong minors = 0, compactions = 0;
   collections_count(COLLECTION_MINOR, &minors);
   collections_count(COLLECTION_COMPACTION, &compactions);
   return minors + compactions;
}

static Addr stack_base(void)
{
   Addr state = running_domain->state;
   return ocaml_abi.is_5 ? ocaml_fiber_contents(ocaml5_running_fiber(state)).end
                         : ocaml4_bytecode_stack(state).end;
}

// The interpreter has returned an exception, and has only moved its stack pointer, so the values
// are still there. The top level's run from the stack's base to the first word that points into the
// bytecode, which is a return address or a handler.
static void after_program(const Edge* edge, const Registers* registers, const void* data)
{
   enum { RESULT_BITS = 3, EXCEPTION = 2, MOST_VALUES = 1 << 16 };
   if (!registers || (guest_result(registers) & RESULT_BITS) != EXCEPTION)
      return;
   Addr code = guest_pointer_at(ocaml_variable("caml_start_code"));
   SizeT code_size = guest_pointer_at(ocaml_variable("caml_code_size"));
   dropped = NEW_ARRAY(UWord);
   moves_before = moves_so_far();
   UWord word;
   for (Addr at = stack_base() - sizeof word;
        VG_(sizeXA)(dropped) < MOST_VALUES && guest_read_word(at, &word) &&
        (word % 2 != 0 || word - code >= code_size);
        at -= sizeof word)
      VG_(addToXA)(dropped, &word);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook hook = {"top level ends", HOOK_STATE, NULL, after_program};
   static const HChar* const starters[] = {"caml_main", "caml_startup_code_exn", NULL};
   if (ocaml_origin(edge->callee) == ORIGIN_INTERPRETER &&
       ocaml_runtime_function_among(edge->spot->function, starters))
      edge_add_hook(edge, &hook, NULL);
}

void ocaml_top_level_init(void)
{
   if (!ocaml_abi.is_native)
      edges_observe(STAGE_READ, on_edge);
}

Bool ocaml_visit_dropped_top_level(void (*visit)(Range maybe_values))
{
   if (!dropped)
      return True;
   if (moves_so_far() != moves_before)
      return False;
   Addr start = (Addr)array_begin(dropped);
   visit((Range){start, start + VG_(sizeXA)(dropped) * sizeof(UWord)});
   return True;
}
