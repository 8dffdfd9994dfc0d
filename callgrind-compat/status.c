// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/status.h"

#include "engine/costs/meter.h"
#include "engine/costs/switches.h"
#include "engine/engine.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "engine/statistics.h"
#include "runtimes/described/rules.h"
#include "runtimes/described/runtime.h"

#include "pub_tool_gdbserver.h"

#define say VG_(gdb_printf)

// callgrind_control shows no more.
enum { DEEPEST_BACKTRACE = 100 };

typedef struct {
   Cost at_zeroing; // by the meter
   XArray* edges;   // const Edge*: its stack, during a command
} Thread;

static Thread* threads;

void status_init(void)
{
   threads = NEW_PER_THREAD(Thread);
}

void status_zero(ThreadId thread)
{
   FOR_EACH_THREAD (tid)
      if (thread == ALL_THREADS || thread == tid)
         threads[tid].at_zeroing = meter_cost(tid);
}

static void note_frames(ThreadId tid, const Segment* segment, Bool is_top)
{
   Thread* thread = &threads[tid];
   if (!thread->edges)
      thread->edges = NEW_ARRAY(const Edge*);
   for (UInt depth = 1; depth <= segment_depth(segment); depth++) {
      FrameView frame = frame_at(segment, depth);
      VG_(addToXA)(thread->edges, &frame.edge);
   }
}

// Returns the number of threads.
static UInt forget_frames(void)
{
   UInt count = 0;
   FOR_EACH_THREAD (tid) {
      Thread* thread = &threads[tid];
      if (thread->edges) {
         count++;
         VG_(deleteXA)(thread->edges);
      }
      thread->edges = NULL;
   }
   return count;
}

void status_print(UInt n_dumps)
{
   threads_visit_segments(note_frames);
   say("%u thread(s) running.\n", forget_frames());
   say("instrumentation: %s\ndumps: %u\n", switches.is_instrumenting ? "on" : "off", n_dumps);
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
   Cost own = meter_cost(tid);
   cost_subtract(&own, &thread->at_zeroing);
   say("events-%u:", tid);
   print_cost(&own);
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

static void print_statistics(void)
{
   Statistics sum = statistics_gather();
   say("executed-bbs: %llu\nexecuted-calls: %llu\n", sum.executed_runs, sum.calls);
   say("distinct-bbs: %llu\ndistinct-calls: %llu\n", sum.runs, sum.edges);
   say("distinct-functions: %llu\ndistinct-contexts: %llu\n", sum.functions, sum.functions);
}

void status_print_internal(ThreadId current, UInt n_dumps)
{
   say("instrumentation: %s\n", switches.is_instrumenting ? "on" : "off");
   if (!switches.is_instrumenting)
      return;
   ThreadId suspended = threads_suspend();

   threads_visit_segments(note_frames);
   print_statistics();
   say("events:");
   for (Event event = 0; event < engine_event_count(); event++)
      say(" %s", event_name(event));
   say("%s\npart: %u\nthreads:", rules_measure_collector() ? " GcIr" : "", n_dumps);
   FOR_EACH_THREAD (tid)
      if (threads[tid].edges)
         say(" %u", tid);
   say("\ncurrent-tid: %u\n", current);
   FOR_EACH_THREAD (tid)
      if (threads[tid].edges)
         print_thread(tid, &threads[tid]);
   forget_frames();
   threads_resume(suspended);
}
