// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/ending.h"

#include "base/core.h"
#include "base/limits.h"
#include "runtimes/failure.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

const HChar* const ending_ids[N_ENDINGS] = {
   [ENDING_EXIT] = "exit",
   [ENDING_EXCEPTION] = "exception",
   [ENDING_SIGNAL] = "signal",
   [ENDING_UNTRACED_EXEC] = "untraced-exec",
   [ENDING_TRACED_EXEC] = "traced-exec",
   [ENDING_THREAD_LIMIT] = "thread-limit",
};

static Bool has_exited, has_sent_sigkill;
static UInt status;

void ending_before_syscall(ThreadId tid, UInt number, const UWord* arguments)
{
   if (number == __NR_exit_group || (number == __NR_exit && core_living_threads() == 1)) {
      has_exited = True;
      status = arguments[0] & 0xff;
   }
   // The core ends a process that sends itself SIGKILL in good order, and with no signal.
   has_sent_sigkill =
      ((number == __NR_kill || number == __NR_tkill) && arguments[1] == VKI_SIGKILL) ||
      (number == __NR_tgkill && arguments[2] == VKI_SIGKILL);
}

Ending ending_at_exit(void)
{
   if (has_exited)
      return (Ending){has_uncaught_exception ? ENDING_EXCEPTION : ENDING_EXIT, status};
   return (Ending){ENDING_SIGNAL, has_sent_sigkill ? VKI_SIGKILL : core_last_signal()};
}

void ending_print(Ending ending)
{
   if (ending.kind == ENDING_EXIT && ending.number != 0)
      VG_(umsg)("The program failed, with exit status %u.\n", ending.number);
   else if (ending.kind == ENDING_EXCEPTION)
      VG_(umsg)("The program failed with an uncaught exception.\n");
   else if (ending.kind == ENDING_SIGNAL)
      VG_(umsg)("The program was killed by signal %u.\n", ending.number);
   else if (ending.kind == ENDING_UNTRACED_EXEC && ending.number)
      VG_(umsg)("This profile ends at an exec that Valgrind cannot follow.\n");
   else if (ending.kind == ENDING_UNTRACED_EXEC)
      VG_(umsg)("This profile ends at an exec. To follow it, add --trace-children=yes.\n");
   if (limits_stack_is_exhausted())
      VG_(umsg)("Its stack reached Valgrind's limit. To raise that, add --main-stacksize=BYTES.\n");
}
