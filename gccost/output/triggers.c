// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/triggers.h"

#include "callgrind-compat/options.h"
#include "engine/costs/switches.h"
#include "engine/stacks/thread.h"
#include "engine/translate/instrument.h"
#include "output/dumps.h"
#include "runtimes/described/runtime.h"

#include "pub_tool_seqmatch.h"

typedef struct {
   ThreadId thread;
   const Function* function;
} OpenCall;

static XArray* actions;    // UInt, by function id
static XArray* is_matched; // Bool, by trigger
static XArray* open_calls; // OpenCall
static ULong blocks_run;   // since the last periodic dump

static UInt actions_of(const Function* function)
{
   return *ARRAY_SLOT(UInt, actions, function->id);
}

static Bool matches(const Function* function, const HChar* readable, const HChar* pattern)
{
   FOR_EACH_ALIAS (alias, function)
      if (alias->is_typed && VG_(string_match)(pattern, alias->name))
         return True;
   return VG_(string_match)(pattern, function->name) ||
          (readable && VG_(string_match)(pattern, readable));
}

static void on_function(Function* function)
{
   if (!function->name || function->is_plt)
      return;
   HChar* readable = runtime_decode_name(function->name);
   for (Word i = 0; i < VG_(sizeXA)(callgrind_options.triggers); i++) {
      const Trigger* trigger = VG_(indexXA)(callgrind_options.triggers, i);
      if (matches(function, readable, trigger->pattern)) {
         *ARRAY_SLOT(UInt, actions, function->id) |= trigger->action;
         *ARRAY_SLOT(Bool, is_matched, i) = True;
      }
   }
   VG_(free)(readable);
}

static void dump_at(const HChar* option, const Function* function, ThreadId thread)
{
   HChar* trigger = text_format("%s=%s", option, function->name);
   dumps_write(trigger, thread);
   VG_(free)(trigger);
}

// The call itself belongs to the new interval.
static void on_entry(const Edge* edge, const Registers* registers)
{
   if (stack.top->was_active_in != 0 || !switches.is_instrumenting)
      return;
   stack.top->edge->calls += counters.counting;
   if (actions_of(edge->callee) & DUMPS_BEFORE)
      dump_at("--dump-before", edge->callee, thread_running());
   else
      dumps_zero(thread_running());
   stack.top->edge->calls -= counters.counting;
}

static void on_return(const Edge* edge, const Registers* registers)
{
   if (edge->callee->active_in == 0 && switches.is_instrumenting)
      dump_at("--dump-after", edge->callee, thread_running());
}

// Glue leaves the stack while what it calls is running, so it has no extent to act on.
static void ignore_toggling_glue(const Function* function)
{
   UInt* action = ARRAY_SLOT(UInt, actions, function->id);
   if (function->glue != GLUE_CALLS || !(*action & TOGGLES))
      return;
   *action &= ~TOGGLES;
   VG_(umsg)("Warning: --toggle-collect ignores %s; name what it calls\n", function->name);
}

static void on_edge(Edge* edge, const Registers* registers)
{
   static const Hook before = {on_entry, NULL}, after = {NULL, on_return};
   ignore_toggling_glue(edge->callee);
   UInt action = actions_of(edge->callee);
   edge->outlasts_loops = action != 0;
   if (action & (DUMPS_BEFORE | ZEROES_BEFORE))
      edge_add_hook(edge, &before);
   if (action & TOGGLES)
      switches_add_toggling_edge(edge);
   if (action & DUMPS_AFTER)
      edge_add_hook(edge, &after);
}

// Callgrind looks as seldom, and so the two make as many dumps.
static void on_timeslice(ULong scheduler_blocks)
{
   enum { BLOCKS_BETWEEN_LOOKS = 5000 };
   static ULong last_look;
   if (scheduler_blocks - last_look < BLOCKS_BETWEEN_LOOKS)
      return;
   last_look = scheduler_blocks;
   if (blocks_run <= (ULong)callgrind_options.dump_every_bb)
      return;
   blocks_run = 0;
   HChar* trigger = text_format("--dump-every-bb=%lld", callgrind_options.dump_every_bb);
   dumps_write(trigger, ALL_THREADS);
   VG_(free)(trigger);
}

static void note_open_calls(ThreadId tid, const Segment* segment, Bool is_top)
{
   for (UInt i = 0; i < segment->n_activations; i++) {
      const Frame* frame = &segment->frames[segment->activations[i].index];
      if (frame->was_active_in == 0 && (actions_of(frame->edge->callee) & DUMPS_AFTER))
         VG_(addToXA)(open_calls, &(OpenCall){tid, frame->edge->callee});
   }
}

void triggers_leave_open_functions(void)
{
   if (!callgrind_options.triggers || !switches.is_instrumenting)
      return;
   threads_visit_segments(note_open_calls);
   for (; VG_(sizeXA)(open_calls) > 0; VG_(dropTailXA)(open_calls, 1)) {
      const OpenCall* call = array_last(open_calls);
      dump_at("--dump-after", call->function, call->thread);
   }
}

void triggers_set_instrumentation(Bool is_on)
{
   if (!is_on)
      triggers_leave_open_functions();
   switches_set_instrumentation(is_on);
}

void triggers_report_unmatched(void)
{
   if (!callgrind_options.triggers)
      return;
   for (Word i = 0; i < VG_(sizeXA)(callgrind_options.triggers); i++) {
      const Trigger* trigger = VG_(indexXA)(callgrind_options.triggers, i);
      if (*ARRAY_SLOT(Bool, is_matched, i))
         continue;
      HChar* pattern = text_make_printable(text_format("%s", trigger->pattern));
      VG_(umsg)("Warning: no function that ran matches %s\n", pattern);
      VG_(free)(pattern);
   }
}

void triggers_init(void)
{
   Bool has_toggles = False;
   if (callgrind_options.triggers) {
      actions = NEW_ARRAY(UInt);
      is_matched = NEW_ARRAY(Bool);
      open_calls = NEW_ARRAY(OpenCall);
      functions_observe(on_function);
      edges_observe(on_edge);
      FOR_EACH (const Trigger, trigger, callgrind_options.triggers)
         has_toggles |= trigger->action == TOGGLES;
   }
   switches_init(callgrind_options.instr_atstart, callgrind_options.collect_atstart, has_toggles);
   if (callgrind_options.dump_every_bb > 0) {
      instrument_count_blocks(&blocks_run);
      threads_observe_timeslices(on_timeslice);
   }
}
