// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/triggers.h"

#include "callgrind-compat/options.h"
#include "engine/costs/switches.h"
#include "engine/stacks/backtrace.h"
#include "engine/stacks/thread.h"
#include "engine/translate/instrument.h"
#include "output/dumps.h"
#include "runtimes/described/runtime.h"

#include "pub_tool_seqmatch.h"

typedef struct {
   ThreadId thread;
   const Function* function;
} Unfinished;

static XArray* actions;    // UInt, by function id
static XArray* is_matched; // Bool, by trigger
static XArray* unfinished; // Unfinished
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

// The call has been counted by now, but belongs to the new interval.
static void on_entry(const Edge* edge, const Registers* registers, const void* data)
{
   FrameView frame = frame_innermost();
   if (!frame.is_outermost || !switches.is_instrumenting)
      return;
   edge_uncount_call(frame.edge);
   if (actions_of(edge->callee) & DUMPS_BEFORE)
      dump_at("--dump-before", edge->callee, thread_running());
   else
      dumps_zero(thread_running());
   edge_count_call(frame.edge);
}

static void on_return(const Edge* edge, const Registers* registers, const void* data)
{
   if (function_active_in(edge->callee) == 0 && switches.is_instrumenting)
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
   static const Hook before = {"dump or zero before", HOOK_CONTROL, on_entry, NULL};
   static const Hook after = {"dump after", HOOK_CONTROL, NULL, on_return};
   ignore_toggling_glue(edge->callee);
   UInt action = actions_of(edge->callee);
   edge->outlasts_loops = action != 0;
   if (action & (DUMPS_BEFORE | ZEROES_BEFORE))
      edge_add_hook(edge, &before, NULL);
   if (action & TOGGLES)
      switches_add_toggling_edge(edge);
   if (action & DUMPS_AFTER)
      edge_add_hook(edge, &after, NULL);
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

static void note_unfinished(ThreadId tid, const Segment* segment, Bool is_top)
{
   for (UInt depth = 1; depth <= segment_depth(segment); depth++) {
      FrameView frame = frame_at(segment, depth);
      if (frame.is_outermost && (actions_of(frame.edge->callee) & DUMPS_AFTER))
         VG_(addToXA)(unfinished, &(Unfinished){tid, frame.edge->callee});
   }
}

void triggers_leave_open_functions(void)
{
   if (!callgrind_options.triggers || !switches.is_instrumenting)
      return;
   threads_visit_segments(note_unfinished);
   for (; VG_(sizeXA)(unfinished) > 0; VG_(dropTailXA)(unfinished, 1)) {
      const Unfinished* call = array_last(unfinished);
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
      unfinished = NEW_ARRAY(Unfinished);
      functions_observe(STAGE_READ, on_function);
      edges_observe(STAGE_READ, on_edge);
      FOR_EACH (const Trigger, trigger, callgrind_options.triggers)
         has_toggles |= trigger->action == TOGGLES;
   }
   switches_init(callgrind_options.instr_atstart, callgrind_options.collect_atstart, has_toggles);
   if (callgrind_options.dump_every_bb > 0) {
      instrument_count_blocks(&blocks_run);
      threads_observe_timeslices(on_timeslice);
   }
}
