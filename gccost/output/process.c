// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/process.h"

#include "base/core.h"
#include "engine/costs/counters.h"
#include "engine/stacks/thread.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

enum { LONGEST_HELPER = 2000000 }; // instructions

Process process;

static Bool is_undecided;
static ULong forked_at;
static Int roll = -1; // a file in memory that all forks share, to which each worker adds a byte

void process_become_worker(void)
{
   if (!is_undecided)
      return;
   is_undecided = False;
   if (roll >= 0)
      VG_(write)(roll, "", 1);
}

Bool process_may_be_helper(void)
{
   return is_undecided && counters_clock() - forked_at <= LONGEST_HELPER;
}

ULong process_count_workers(void)
{
   struct vg_stat status;
   return roll >= 0 && VG_(fstat)(roll, &status) == 0 ? (ULong)status.size : 0;
}

static void on_timeslice(ULong scheduler_blocks)
{
   if (!process_may_be_helper())
      process_become_worker();
}

static void before_fork(ThreadId tid)
{
   process.forks++;
   if (roll >= 0)
      return;
   Word fd = core_syscall(__NR_memfd_create, (UWord) "gccost", 0, 0, 0);
   if (fd >= 0) {
      core_syscall(__NR_fcntl, fd, VKI_F_SETFL, VKI_O_APPEND, 0);
      roll = core_hide_descriptor((Int)fd);
   }
   static Bool is_observing;
   if (!is_observing)
      threads_observe_timeslices(on_timeslice);
   is_observing = True;
}

void process_init(const HChar* lineage)
{
   process.pid = process.first_pid = VG_(getpid)();
   if (lineage) {
      HChar* rest;
      process.first_pid = (Int)VG_(strtoll10)(lineage, &rest);
      process.execs = *rest == ',' ? (UInt)VG_(strtoll10)(rest + 1, &rest) : 0;
      process.run = *rest == ',' ? VG_(strtoull10)(rest + 1, NULL) : 0;
   }
   if (process_is_first()) {
      struct vki_timespec now = {0};
      core_syscall(__NR_clock_gettime, VKI_CLOCK_REALTIME, (UWord)&now, 0, 0);
      process.run = (ULong)now.tv_sec * 1000000000 + (ULong)now.tv_nsec;
   }
   VG_(atfork)(before_fork, NULL, NULL);
}

void process_after_fork(void)
{
   process = (Process){VG_(getpid)(), process.first_pid, .run = process.run};
   is_undecided = True;
   forked_at = counters_clock();
}

void process_before_traced_exec(void)
{
   core_pass_on(
      text_format(LINEAGE_OPTION "=%d,%u,%llu", process.first_pid, process.execs + 1, process.run));
}
