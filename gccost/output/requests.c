// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/requests.h"

#include "engine/costs/switches.h"
#include "engine/stacks/thread.h"
#include "output/dumps.h"
#include "output/monitor.h"
#include "output/triggers.h"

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
      triggers_set_instrumentation(arguments[0] == VG_USERREQ__START_INSTRUMENTATION);
      return True;
   case VG_USERREQ__GDB_MONITOR_COMMAND:
      return *result = monitor_run(tid, (const HChar*)arguments[1]);
   default:
      return False;
   }
}
