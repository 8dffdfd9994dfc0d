// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/status.h"

#include "engine/costs/partition.h"
#include "engine/costs/switches.h"
#include "engine/engine.h"
#include "engine/stacks/thread.h"
#include "output/dumps.h"
#include "runtimes/described/rules.h"
#include "runtimes/described/runtime.h"

#include "pub_tool_gdbserver.h"

#define say VG_(gdb_printf)

// callgrind_control shows no more.
enum { DEEPEST_BACKTRACE = 100 };

typedef struct {
   Cost cost;
   XArray* edges; // const Edge*: its stack, during a command
} Thread;

static XArray* threads; // Thread, by id
static ThreadId metered_thread;
static Cost metered;

static void meter(ThreadId next)
{
   Cost* cost = &ARRAY_SLOT(Thread, threads, metered_thread)->cost;
   cost_subtract_total(cost, &metered);
   metered = *counters_total();
   cost_add_total(cost, &metered);
   metered_thread = next;
}

void status_init(void)
{
   threads = NEW_ARRAY(Thread);
   threads_observe(meter);
}

void status_zero(ThreadId thread)
{
   meter(metered_thread);
   for (ThreadId tid = 0; tid < VG_(sizeXA)(threads); tid++)
      if (thread == ALL_THREADS || thread == tid)
         ARRAY_SLOT(Thread, threads, tid)->cost = (Cost){0};
}

static void note_frames(ThreadId tid, const Segment* segment, Bool is_top)
{
   Thread* thread = ARRAY_SLOT(Thread, threads, tid);
   if (!thread->edges)
      thread->edges = NEW_ARRAY(const Edge*);
   for (UInt i = 1; i <= segment->depth; i++)
      VG_(addToXA)(thread->edges, &segment->frames[i].edge);
}

// Returns the number of threads.
static UInt forget_frames(void)
{
   UInt count = 0;
   FOR_EACH (Thread, thread, threads) {
      if (thread->edges) {
         count++;
         VG_(deleteXA)(thread->edges);
      }
      thread->edges = NULL;
   }
   return count;
}

void status_print(void)
{
   threads_visit_segments(note_frames);
   say("%u thread(s) running.\n", forget_frames());
   say("instrumentation: %s\ndumps: %u\n", switches.is_instrumenting ? "on" : "off",
       dumps_written());
}

static void print_cost(const Cost* cost)
{
   for (Event event = 0; event < engine_event_count(); event++)
      say(" %llu", cost->of[event]);
   if (rules_measure_collector())
      say(" %llu", cost->of[COLUMN_GC_IR]);
   say("\n");
}

static void print_function(ThreadId tid, Word index, const Function* function)
{
   HChar* name = function->name ? runtime_decode_name(function->name) : NULL;
   if (!name)
      name = function->name ? text_format("%s", function->name)
                            : text_format("%s+0x%lx", binary_base_name(function->binary),
                                          function->linked.start);
   say("function-%u-%ld: %s\n", tid, index, text_make_printable(name));
   VG_(free)(name);
}

// Each function is followed by the call that it is making.
static void print_thread(ThreadId tid, const Thread* thread)
{
   Word depth = VG_(sizeXA)(thread->edges), first = VG_MAX(depth - DEEPEST_BACKTRACE, 0);
   const Edge* const* edges = array_begin(thread->edges);
   say("events-%u:", tid);
   print_cost(&thread->cost);
   say("frames-%u: %ld\n", tid, depth);
   for (Word i = first; i < depth; i++) {
      print_function(tid, i, edges[i]->callee);
      if (i + 1 == depth)
         break;
      Cost cost = edge_inclusive_cost(edges[i + 1]);
      say("calls-%u-%ld: %llu\nevents-%u-%ld:", tid, i, VG_MAX(edges[i + 1]->calls, 1), tid, i);
      print_cost(&cost);
   }
}

static ULong executions_of(const Run* run)
{
   ULong count = 0;
   for (ThreadId lane = 0; lane < VG_(sizeXA)(threads); lane++)
      for (Role role = 0; (lane == 0 || partition_has_thread(lane)) && role < N_ROLES; role++)
         count += counters_in_lane(lane)[role][run->slot];
   return count;
}

static void print_statistics(void)
{
   ULong runs = 0, executions = 0, edges = 0, calls = 0;
   for (UInt id = 0; id < function_count(); id++) {
      const Function* function = function_with_id(id);
      for (const Run* run = function->runs; run; run = run->next_in_function, runs++)
         executions += executions_of(run);
      for (const Spot* spot = function->spots; spot; spot = spot->next_in_function)
         for (const Edge* edge = spot->edges; edge; edge = edge->next_in_spot, edges++)
            calls += edge->calls;
   }
   say("executed-bbs: %llu\nexecuted-calls: %llu\n", executions, calls);
   say("distinct-bbs: %llu\ndistinct-calls: %llu\n", runs, edges);
   say("distinct-functions: %u\ndistinct-contexts: %u\n", function_count(), function_count());
}

void status_print_internal(ThreadId current)
{
   say("instrumentation: %s\n", switches.is_instrumenting ? "on" : "off");
   if (!switches.is_instrumenting)
      return;
   ThreadId suspended = threads_suspend();
   meter(metered_thread);
   threads_visit_segments(note_frames);
   print_statistics();
   say("events:");
   for (Event event = 0; event < engine_event_count(); event++)
      say(" %s", event_name(event));
   say("%s\npart: %u\nthreads:", rules_measure_collector() ? " GcIr" : "", dumps_written());
   for (ThreadId tid = 1; tid < VG_(sizeXA)(threads); tid++)
      if (ARRAY_SLOT(Thread, threads, tid)->edges)
         say(" %u", tid);
   say("\ncurrent-tid: %u\n", current);
   for (ThreadId tid = 1; tid < VG_(sizeXA)(threads); tid++)
      if (ARRAY_SLOT(Thread, threads, tid)->edges)
         print_thread(tid, ARRAY_SLOT(Thread, threads, tid));
   forget_frames();
   threads_resume(suspended);
}
