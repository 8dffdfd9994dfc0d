// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/process.h"

#include "arch/platform.h"
#include "base/core.h"
#include "engine/costs/counters.h"
#include "engine/stacks/thread.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

enum { LONGEST_HELPER = 2000000 }; // instructions

Process process;

static Bool is_undecided, traces_all;
static ULong forked_at;

// The *roll* is a file in memory that all of a run's forks share. Each appends a RollEntry to it at
// these events, so that any of them can count the workers.
static Int roll = -1;
typedef enum { FORKED, BECAME_WORKER, WORKER_LEFT, N_ROLL_ENTRIES } RollEntry;

static void add_to_roll(RollEntry entry)
{
   UChar byte = entry;
   if (roll >= 0)
      VG_(write)(roll, &byte, 1);
}

void process_become_worker(void)
{
   if (!is_undecided)
      return;
   is_undecided = False;
   add_to_roll(BECAME_WORKER);
}

Bool process_may_be_helper(void)
{
   return is_undecided && counters_clock() - forked_at <= LONGEST_HELPER;
}

Forks process_count_forks(void)
{
   ULong counts[N_ROLL_ENTRIES] = {0};
   UChar entries[1024];
   struct vg_stat status;
   ULong size = roll >= 0 && VG_(fstat)(roll, &status) == 0 ? (ULong)status.size : 0;
   for (ULong at = 0; at < size; at += sizeof entries) {
      SizeT n = VG_MIN(size - at, sizeof entries);
      if (!core_read_at(roll, entries, n, at))
         break;
      for (SizeT i = 0; i < n; i++)
         counts[entries[i] % N_ROLL_ENTRIES]++;
   }
   ULong untraced = counts[FORKED] - counts[BECAME_WORKER] + counts[WORKER_LEFT];
   return (Forks){counts[BECAME_WORKER], traces_all ? 0 : untraced};
}

static Bool is_regular_file(UWord fd)
{
   struct vg_stat status;
   return VG_(fstat)((Int)fd, &status) == 0 && VKI_S_ISREG(status.mode);
}

static Bool waits(UInt number, const UWord* arguments)
{
   static const UShort calls[] = {__NR_accept,          __NR_accept4,        __NR_recvfrom,
                                  __NR_recvmsg,         __NR_recvmmsg,       __NR_ppoll,
                                  __NR_pselect6,        __NR_epoll_pwait,    __NR_nanosleep,
                                  __NR_clock_nanosleep, __NR_rt_sigsuspend,  __NR_rt_sigtimedwait,
                                  __NR_wait4,           __NR_waitid,         __NR_flock,
                                  __NR_semop,           __NR_semtimedop,     __NR_msgrcv,
                                  __NR_mq_timedreceive, __NR_io_uring_enter, OLDER_WAITING_CALLS};
   enum { FUTEX_COMMAND = 0x7f };
   if (number == __NR_read || number == __NR_readv)
      return !is_regular_file(arguments[0]);
   if (number == __NR_futex)
      return (arguments[1] & FUTEX_COMMAND) == VKI_FUTEX_WAIT ||
             (arguments[1] & FUTEX_COMMAND) == VKI_FUTEX_WAIT_BITSET;
   if (number == __NR_fcntl)
      return arguments[1] == VKI_F_SETLKW;
   for (UInt i = 0; i < COUNT_OF(calls); i++)
      if (calls[i] == number)
         return True;
   return False;
}

// A server may kill an idle worker with SIGKILL, after which only the roll tells of it.
void process_before_syscall(UInt number, const UWord* arguments)
{
   if (is_undecided && waits(number, arguments))
      process_become_worker();
}

static void on_timeslice(ULong scheduler_blocks)
{
   if (!process_may_be_helper())
      process_become_worker();
}

static void before_fork(ThreadId tid)
{
   Word fd = roll < 0 ? core_syscall(__NR_memfd_create, (UWord) "gccost", 0, 0, 0) : -1;
   if (fd >= 0) {
      core_syscall(__NR_fcntl, fd, VKI_F_SETFL, VKI_O_APPEND, 0);
      roll = core_hide_descriptor((Int)fd);
   }
   add_to_roll(FORKED);
   static Bool is_observing;
   if (!is_observing)
      threads_observe_timeslices(on_timeslice);
   is_observing = True;
}

static Long next_number(HChar** rest, Long otherwise)
{
   return **rest == ',' ? VG_(strtoll10)(*rest + 1, rest) : otherwise;
}

void process_init(const HChar* lineage)
{
   process.pid = process.first_pid = VG_(getpid)();
   traces_all = core_traces_children();
   if (lineage) {
      HChar* rest;
      process.first_pid = (Int)VG_(strtoll10)(lineage, &rest);
      process.execs = (UInt)next_number(&rest, 0);
      process.run = (ULong)next_number(&rest, 0);
      process.origin = (ULong)next_number(&rest, 0);
      Int inherited = (Int)next_number(&rest, -1);
      if (is_regular_file((UWord)inherited))
         roll = core_hide_descriptor(inherited);
   }
   if (process_is_first()) {
      struct vki_timespec now = {0};
      core_syscall(__NR_clock_gettime, VKI_CLOCK_REALTIME, (UWord)&now, 0, 0);
      process.run = (ULong)now.tv_sec * 1000000000 + (ULong)now.tv_nsec;
      process.origin = lineage ? process.origin : process.run;
   }
   VG_(atfork)(before_fork, NULL, NULL);
}

void process_after_fork(void)
{
   process =
      (Process){VG_(getpid)(), process.first_pid, .run = process.run, .origin = process.origin};
   is_undecided = True;
   forked_at = counters_clock();
}

// The first process begins another run, with a roll of its own.
void process_before_traced_exec(void)
{
   Int passed = process_is_first() ? -1 : roll;
   core_keep_at_exec(passed, True);
   core_pass_on(text_format(LINEAGE_OPTION "=%d,%u,%llu,%llu,%d", process.first_pid,
                            process.execs + 1, process.run, process.origin, passed));
}

void process_before_untraced_exec(void)
{
   if (!process_is_first() && !is_undecided)
      add_to_roll(WORKER_LEFT);
}

void process_after_failed_exec(void)
{
   core_keep_at_exec(roll, False);
}
