// SPDX-License-Identifier: GPL-2.0-or-later
#include "callgrind-compat/requests.h"

#include "callgrind-compat/dumps.h"
#include "callgrind-compat/status.h"
#include "callgrind-compat/triggers.h"
#include "engine/switches.h"
#include "engine/thread.h"
#include "output/totals.h"

#include "callgrind.h"
#include "pub_tool_gdbserver.h"

enum { LONGEST_TEXT = 4096 };

// A new string: the guest's, as far as it is readable.
static HChar* copy_guest_text(Addr address)
{
   HChar* text = VG_(calloc)("gccost.request", LONGEST_TEXT + 1, 1);
   for (SizeT i = 0; i < LONGEST_TEXT && guest_is_readable(address + i, 1); i++)
      if (!(text[i] = ((const HChar*)address)[i]))
         break;
   return text;
}

static void set_instrumentation(Bool is_on)
{
   if (!is_on)
      triggers_leave_open_functions();
   switches_set_instrumentation(is_on);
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
      set_instrumentation(VG_(strcasecmp)(argument, "on") == 0);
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

static Bool run_command(ThreadId tid, const HChar* command)
{
   enum { AMBIGUOUS = -2, UNKNOWN, HELP, DUMP, ZERO, STATUS, INSTRUMENTATION, SUMMARY };
   HChar *words = VG_(strdup)("gccost.request", command), *rest;
   Int verb = VG_(keyword_id)("help dump zero status instrumentation summary",
                              VG_(strtok_r)(words, " ", &rest), kwd_report_duplicated_matches);
   const HChar* argument = VG_(strtok_r)(NULL, " ", &rest);
   if (verb == HELP)
      print_help();
   else if (verb == DUMP)
      dumps_write(command, ALL_THREADS);
   else if (verb == ZERO)
      dumps_zero(ALL_THREADS);
   else if (verb == STATUS && VG_STREQ(argument, "internal"))
      status_print_internal(tid);
   else if (verb == STATUS)
      status_print();
   else if (verb == INSTRUMENTATION)
      run_instrumentation(argument);
   else if (verb == SUMMARY)
      run_summary(argument);
   VG_(free)(words);
   return verb != UNKNOWN;
}

static void dump_with_hint(ThreadId tid, Addr address)
{
   HChar* hint = copy_guest_text(address);
   HChar* trigger = text_format("Client Request: %s", hint);
   dumps_write(trigger, tid);
   VG_(free)(trigger);
   VG_(free)(hint);
}

Bool requests_handle(ThreadId tid, UWord* arguments, UWord* result)
{
   *result = 0;
   switch (arguments[0]) {
   case VG_USERREQ__DUMP_STATS:
      dumps_write("Client Request", tid);
      return True;
   case VG_USERREQ__DUMP_STATS_AT:
      dump_with_hint(tid, arguments[1]);
      return True;
   case VG_USERREQ__ZERO_STATS:
      dumps_zero(tid);
      return True;
   case VG_USERREQ__TOGGLE_COLLECT:
      threads_resume(tid);
      switches_toggle_running_thread();
      return True;
   case VG_USERREQ__START_INSTRUMENTATION:
   case VG_USERREQ__STOP_INSTRUMENTATION:
      set_instrumentation(arguments[0] == VG_USERREQ__START_INSTRUMENTATION);
      return True;
   case VG_USERREQ__GDB_MONITOR_COMMAND:
      return *result = run_command(tid, (const HChar*)arguments[1]);
   default:
      return False;
   }
}
