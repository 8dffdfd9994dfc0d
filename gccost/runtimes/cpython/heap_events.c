// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/cpython/heap_events.h"

#include "engine/translate/probes.h"
#include "runtimes/cpython/containers.h"
#include "runtimes/cpython/gc_state.h"
#include "runtimes/cpython/graph.h"
#include "runtimes/cpython/lines.h"
#include "runtimes/cpython/objects.h"
#include "runtimes/described/collections.h"
#include "runtimes/described/generations.h"
#include "runtimes/described/lookup.h"

#define UNEXPECTED "the collector's lists did not look as expected"

static const Runtime* own;
static Addr interpreter;
static Bool is_incremental, has_probes, has_ended;

// The collection under way.
static UInt depth; // of calls of the collector, since a finaliser may make another
static Bool is_collecting;
static Culprit asker;
static ULong n_examined;

// The incremental collector marks from the roots, before it has chosen what to examine.
static Work marking;

static void examine(UWord record)
{
   survivors_trace_record(record, TRACED_IN_PLACE);
   site_with_id(block_record_site(record))->traits.marked +=
      counters.counting ? block_record(record)->words : 0;
   n_examined++;
}

static void examine_list(Addr head)
{
   if (!python_visit_list(head, examine))
      survivors_give_up(OBSTACLE_UNEXPECTED_HEAP, UNEXPECTED);
}

static void settle_marking(void)
{
   if (marking.of[WORK_IR] == 0 || !survivors_are_followed())
      return;
   for (UWord i = 0; i < block_records.count; i++)
      if (block_record(i)->address)
         survivors_trace_record(i, TRACED_IN_PLACE);
   survivors_settle(marking, (Culprit){NULL});
   marking = (Work){0};
}

static void after_walk(void)
{
   python_drop_dead_records();
   settle_marking();
}

static Bool can_walk(void)
{
   return !is_collecting;
}

static void offer_safe_point(void)
{
   if (!is_collecting && !survivors_have_shut_down() && survivors_are_followed())
      survey_at_safe_point(False);
}

// realloc(memory, bytes). A program may fill a list without making any container.
static void before_growing(const Edge* edge, const Registers* registers, const void* data)
{
   enum { LARGE_BYTES = 1 << 16 };
   if (guest_argument(registers, 1) < LARGE_BYTES)
      return;
   offer_safe_point();
   python_note_growing_list();
}

static void on_collection(const Runtime* runtime, Long generation)
{
   if (runtime != own || !survivors_are_followed() || generation < 0 ||
       generation > OLDEST_GENERATION)
      return;
   if (generation == OLDEST_GENERATION)
      census_count_cycle();
   if (is_incremental)
      return;
   is_collecting = True;
   if (!gc_state_is_due(python_generation(0), (UInt)generation))
      asker = python_current_culprit();
   for (UInt each = 0; each <= generation; each++)
      examine_list(python_generation(each));
}

// _PyGC_Collect(tstate, generation, reason)
static void before_increment(const Edge* edge, const Registers* registers, const void* data)
{
   enum { BY_HAND = 2 };
   if (depth > 1 || !survivors_are_followed())
      return;
   is_collecting = True;
   if ((Int)guest_argument(registers, 2) == BY_HAND)
      asker = python_current_culprit();
}

// gc_collect_region(tstate, from, to, stats)
static void before_region(const Edge* edge, const Registers* registers, const void* data)
{
   if (!is_collecting || !survivors_are_followed())
      return;
   if (!asker.spot)
      work_add(&marking, survivors_take_work());
   examine_list(guest_argument(registers, 1));
}

static void end_collection(Long freed)
{
   if (!survivors_are_followed())
      generations_declare_objects(own, False); // what this one examined is not known
   else if (!survivors_have_shut_down())       // which frees whatever the modules held
      generations_add_objects(own, n_examined, (ULong)freed);
   if (survivors_are_followed() && is_incremental && n_examined == 0 && !asker.spot)
      work_add(&marking, survivors_take_work());
   else if (survivors_are_followed())
      survivors_settle(survivors_take_work(), asker);
   is_collecting = False;
   asker.spot = NULL;
   n_examined = 0;
}

static void on_done_probe(const Registers* registers, void* argument)
{
   Long freed = 0;
   probe_argument_read(own->binary, argument, registers, &freed);
   end_collection(freed);
}

static void before_collector(const Edge* edge, const Registers* registers, const void* data)
{
   depth++;
}

static void after_collector(const Edge* edge, const Registers* registers, const void* data)
{
   if (--depth == 0 && !has_probes)
      end_collection(registers ? (Long)guest_result(registers) : 0);
}

static void count_no_young_blocks(void)
{
}

static UWord no_heap_words(void)
{
   return 0;
}

static void forget_nothing(void)
{
}

// A script's globals last to the end, however soon it is done with what a function built for them.
// But what sys has from a function is the traceback of an interrupted one. And until the script has
// ended, one container that C holds may be a variable of a C function.
static Bool is_result(const Container* container)
{
   const HChar* module = (const HChar*)container->root.unit;
   if (container->root.kind == ROOT_OUTSIDE)
      return !container->is_group && !has_ended;
   return container->root.kind == ROOT_GLOBAL && !(module && text_equals(module, "sys")) &&
          2 * python_most_local_words(container->entries.site) > container->entries.words;
}

static void begin(Addr its_interpreter)
{
   static const SurvivorsHeap heap = {
      {&python_graph, count_no_young_blocks, no_heap_words, .is_result = is_result},
      NULL,
      can_walk,
      forget_nothing,
      .flush = settle_marking,
      .most_per_word = 1000};
   interpreter = its_interpreter;
   Addr generations = interpreter + gc_state_find_generations(interpreter);
   if (generations == interpreter)
      runtime_decline_sites(own, UNEXPECTED);
   if (generations == interpreter || !survivors_begin(own, &heap))
      return;
   python_graph_init(generations);
   python_containers_start(generations, offer_safe_point);
   for (UInt generation = 0; generation <= OLDEST_GENERATION; generation++)
      python_visit_list(python_generation(generation), python_adopt_early_container);
   survey_observe(after_walk);
   generations_declare_objects(own, True);
}

// _PyEval_EvalFrameDefault(tstate, frame, throws)
static void before_python_code(const Edge* edge, const Registers* registers, const void* data)
{
   static Addr last_state;
   Addr state = guest_argument(registers, 0);
   python_note_thread_state(state);
   if (LIKELY(state == last_state))
      return;
   last_state = state;
   if (!interpreter)
      begin(gc_state_interpreter(state));
   if (gc_state_interpreter(state) != interpreter)
      survivors_give_up(OBSTACLE_UNKNOWN_LAYOUT, "the program has several interpreters");
}

// Shutting down waits for the threads, runs what atexit has, and then asks for a collection.
static void before_last_collection(const Edge* edge, const Registers* registers, const void* data)
{
   if (!survivors_are_followed() || python_current_spot())
      return;
   has_ended = True;
   survivors_shut_down();
}

static Bool is_collector(const Function* function)
{
   return lookup_function_matches(function, is_incremental ? "_PyGC_Collect" : "gc_collect_main");
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook code = {"Python code", HOOK_STATE, before_python_code, NULL};
   static const Hook collector = {"collection", HOOK_SURVEY, before_collector, after_collector};
   static const Hook increment = {"increment", HOOK_HEAP, before_increment, NULL};
   static const Hook region = {"region", HOOK_HEAP, before_region, NULL};
   static const Hook last = {"last census", HOOK_SURVEY, before_last_collection, NULL};
   static const Hook growing = {"list grows", HOOK_SURVEY, before_growing, NULL};
   const Function* callee = edge->callee;
   if (edge->is_entry && edge->spot->function->binary == own->binary &&
       function_is_named(callee, "realloc"))
      edge_add_hook(edge, &growing, NULL);
   if (callee->binary != own->binary || !collections_edge_is_call(edge))
      return;
   if (function_is_named(callee, "_PyEval_EvalFrameDefault"))
      edge_add_hook(edge, &code, NULL);
   if (function_is_named(callee, "PyGC_Collect"))
      edge_add_hook(edge, &last, NULL);
   if (is_collector(callee))
      edge_add_hook(edge, &collector, NULL);
   if (is_incremental && is_collector(callee))
      edge_add_hook(edge, &increment, NULL);
   if (is_incremental && lookup_function_matches(callee, "gc_collect_region"))
      edge_add_hook(edge, &region, NULL);
}

static const HChar* why_not(const Runtime* runtime)
{
   ULong count;
   if (runtime->mode)
      return "a free-threaded build keeps no lists of its containers";
   if (!python_choose_layout(runtime->version))
      return "only the frames of CPython 3.11 to 3.15 can be read";
   if (!collections_count_of(runtime, COLLECTION_MAJOR, &count))
      return "the generation of each collection is not known in this build";
   return NULL;
}

static void hook_probes(void)
{
   FOR_EACH (const Probe, probe, own->binary->image.probes) {
      ProbeArgument* argument = NEW(ProbeArgument);
      if (probe_is_named(probe, "python:gc__done") &&
          probe_argument_find(own->binary, probe, 0, argument)) {
         probes_hook(own->binary, probe, on_done_probe, argument);
         has_probes = True;
      } else {
         VG_(free)(argument);
      }
   }
}

void python_offer_sites(Runtime* runtime)
{
   const HChar* why = own ? NULL : why_not(runtime);
   if (why)
      runtime_decline_sites(runtime, why);
   if (why || own)
      return;
   own = runtime;
   is_incremental = lookup_has_function(runtime->binary, "gc_collect_region");
   python_lines_init(runtime->binary);
   python_containers_init(runtime->binary);
   hook_probes();
   generations_observe(on_collection);
   edges_observe(STAGE_READ, on_edge);
}
