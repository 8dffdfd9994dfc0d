// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/monitor.h"

#include "callgrind-compat/status.h"
#include "engine/costs/kernel.h"
#include "engine/costs/switches.h"
#include "engine/stacks/thread.h"
#include "output/dumps.h"
#include "output/totals.h"
#include "output/triggers.h"
#include "runtimes/heap_events.h"

#include "pub_tool_gdbserver.h"

// A dump that is asked for while the collector moves blocks could say nothing of live data. It
// waits for the next timeslice or system call outside the collection.
static HChar* waiting_dump; // its command

static Bool is_moving_blocks(void)
{
   return heap_control && heap_control->is_moving_blocks();
}

static void write_waiting_dump(Bool may_wait)
{
   if (!waiting_dump || (may_wait && is_moving_blocks()))
      return;
   HChar* command = waiting_dump;
   waiting_dump = NULL;
   dumps_write(command, ALL_THREADS);
   VG_(free)(command);
}

static void on_timeslice(ULong scheduler_blocks)
{
   write_waiting_dump(True);
}

static void before_syscall(UInt number, const UWord* arguments)
{
   write_waiting_dump(True);
}

void monitor_init(void)
{
   threads_observe_timeslices(on_timeslice);
   kernel_observe_syscalls(before_syscall);
}

static void run_dump(const HChar* command)
{
   waiting_dump = VG_(strdup)("gccost.monitor", command);
   write_waiting_dump(True);
}

static void print_help(void)
{
   static const HChar help[] =
      "\ngccost monitor commands:\n"
      "  dump [<hint>]             write the costs since the last dump, and zero them\n"
      "  zero                      start again from zero\n"
      "  instrumentation [on|off]  show or switch instrumentation\n"
      "  status                    show the threads and the dumps\n"
      "  summary                   show the collector's costs since the last dump\n"
      "  summary json              the same since the start, for programs\n\n";
   VG_(gdb_printf)("%s", help);
}

static void run_instrumentation(const HChar* argument)
{
   if (!argument)
      VG_(gdb_printf)("instrumentation: %s\n", switches.is_instrumenting ? "on" : "off");
   else if (VG_(strcasecmp)(argument, "on") == 0 || VG_(strcasecmp)(argument, "off") == 0)
      triggers_set_instrumentation(VG_(strcasecmp)(argument, "on") == 0);
   else
      VG_(gdb_printf)("'instrumentation' takes on or off\n");
}

static void run_summary(const HChar* argument)
{
   if (!argument) {
      dumps_print_summary();
   } else if (VG_(strcasecmp)(argument, "json") == 0) {
      Stream* out = stream_to_monitor();
      totals_write(out);
      stream_close(out);
   } else {
      VG_(gdb_printf)("'summary' takes json or nothing\n");
   }
}

Bool monitor_run(ThreadId tid, const HChar* command)
{
   enum { AMBIGUOUS = -2, UNKNOWN, HELP, DUMP, ZERO, STATUS, INSTRUMENTATION, SUMMARY };
   HChar *words = VG_(strdup)("gccost.monitor", command), *rest;
   Int verb = VG_(keyword_id)("help dump zero status instrumentation summary",
                              VG_(strtok_r)(words, " ", &rest), kwd_report_duplicated_matches);
   const HChar* argument = VG_(strtok_r)(NULL, " ", &rest);
   if (verb == DUMP || verb == ZERO || verb == INSTRUMENTATION)
      write_waiting_dump(False);
   if (verb == HELP)
      print_help();
   else if (verb == DUMP)
      run_dump(command);
   else if (verb == ZERO)
      dumps_zero(ALL_THREADS);
   else if (verb == STATUS && VG_STREQ(argument, "internal"))
      status_print_internal(tid, dumps_written());
   else if (verb == STATUS)
      status_print(dumps_written());
   else if (verb == INSTRUMENTATION)
      run_instrumentation(argument);
   else if (verb == SUMMARY)
      run_summary(argument);
   VG_(free)(words);
   return verb != UNKNOWN;
}
