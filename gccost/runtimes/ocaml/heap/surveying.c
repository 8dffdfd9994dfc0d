// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/heap/surveying.h"

#include "heap/survey.h"
#include "runtimes/ocaml/abi/versions.h"
#include "runtimes/ocaml/heap/fiber_stacks.h"
#include "runtimes/ocaml/heap/following.h"
#include "runtimes/ocaml/heap/graph.h"
#include "runtimes/ocaml/heap/major_heap.h"
#include "runtimes/ocaml/heap/minor_heap.h"
#include "runtimes/ocaml/origin.h"

static Bool is_runtime_unloaded;

// As the last minor collection left them.
static ULong work_at_minor, inflow_at_minor;

static ULong work_at_walk;

static void offer(UWord result, Bool is_asked_for)
{
   if (!ocaml_heap_is_followed())
      return;
   ocaml_walk = (WalkSettings){NULL, True, result};
   survey_at_safe_point(is_asked_for);
}

void ocaml_survey_after_stub(UWord result)
{
   offer(result, False);
}

void ocaml_survey_at_flush(Bool may_walk)
{
   ocaml_walk = (WalkSettings){NULL};
   survey_at_flush(may_walk && !is_runtime_unloaded);
}

static void after_collection(const Edge* edge, const Registers* registers, const void* data)
{
   if (registers)
      offer(0, False);
}

static void after_minor(const Edge* edge, const Registers* registers, const void* data)
{
   after_collection(edge, registers, data);
   work_at_minor = work_done();
   inflow_at_minor = inflow.bytes;
}

static void after_walk(void)
{
   work_at_walk = work_done();
}

// A large block that goes straight to the major heap is followed by a slice, but not always by a
// minor collection. Only a walk after one of those serves chains.h. So where walks are much rarer
// than minor collections, they are left for those, unless such a block may have made one due.
static void after_slice(const Edge* edge, const Registers* registers, const void* data)
{
   Bool are_walks_rarer = 2 * (work_done() - work_at_walk) > 3 * (work_done() - work_at_minor);
   if (!are_walks_rarer || (inflow.bytes != inflow_at_minor && survey_may_be_due()))
      after_collection(edge, registers, data);
}

// A primitive that has only just been entered holds nothing but its argument.
static void before_whole_cycle(const Edge* edge, const Registers* registers, const void* data)
{
   offer(0, True);
}

static void before_measuring(const Edge* edge, const Registers* registers, const void* data)
{
   offer(guest_argument(registers, 0), True);
   work_pause();
}

static void after_measuring(const Edge* edge, const Registers* registers, const void* data)
{
   work_resume();
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook minor = {"safe point", HOOK_SURVEY, NULL, after_minor};
   static const Hook slice = {"safe point", HOOK_SURVEY, NULL, after_slice};
   static const Hook collection = {"safe point", HOOK_SURVEY, NULL, after_collection};
   static const Hook whole_cycle = {"whole cycle", HOOK_SURVEY, before_whole_cycle, NULL};
   static const Hook measuring = {"heap is measured", HOOK_SURVEY, before_measuring,
                                  after_measuring};
   static const HChar* const whole_cycles[] = {"caml_gc_major", "caml_gc_full_major",
                                               "caml_gc_compaction", NULL};
   static const HChar* const measures[] = {"caml_gc_stat", "caml_obj_reachable_words", NULL};
   if (edge_enters_phase(edge, ROLE_MINOR))
      edge_add_hook(edge, &minor, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_major_collection_slice"))
      edge_add_hook(edge, &slice, NULL);
   else if (ocaml_runtime_function_is(edge->callee, "caml_finish_major_cycle"))
      edge_add_hook(edge, &collection, NULL);
   else if (ocaml_is_external_call(edge) &&
            ocaml_runtime_function_among(edge->callee, whole_cycles))
      edge_add_hook(edge, &whole_cycle, NULL);
   else if (ocaml_is_external_call(edge) && ocaml_runtime_function_among(edge->callee, measures))
      edge_add_hook(edge, &measuring, NULL);
}

static void on_unload(Binary* binary)
{
   is_runtime_unloaded |= binary == ocaml_abi.runtime;
}

static void count_young_blocks(void)
{
   ocaml_major_heap_split_records();
   ocaml_minor_heap_count();
}

void ocaml_surveying_init(void)
{
   static const SurveyedHeap heap = {&ocaml_graph, count_young_blocks, ocaml_heap_words,
                                     ocaml_count_dropped_fibers};
   survey_init(&heap);
   survey_observe(after_walk);
   ocaml_fiber_stacks_init();
   edges_observe(STAGE_READ, on_edge);
   binaries_observe_unload(on_unload);
}
