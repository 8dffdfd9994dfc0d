// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/kernel.h"

#include "arch/machine_code.h"
#include "base/observers.h"
#include "base/per_thread.h"
#include "engine/stacks/context.h"
#include "engine/stacks/thread.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_vkiscnums.h"

typedef struct {
   Bool is_counted;
   Role role;
   SyscallKind kind;
   ULong cpu_began, began;
   Spot* spot;
   const Context* context;
} Syscall;

static Syscall* syscalls; // by thread
static KernelWork work[N_ROLES][N_SYSCALL_KINDS];
static ULong unit;
static OBSERVERS(UInt number, const UWord* arguments) observers;

static ULong nanoseconds(vki_clockid_t clock)
{
   struct vki_timespec now;
   VG_(clock_gettime)(&now, clock);
   return (ULong)now.tv_sec * 1000000000 + (ULong)now.tv_nsec;
}

static SyscallKind kind_of(UInt number, const UWord* arguments)
{
   switch (number) {
   case __NR_mmap:
      return arguments[3] & VKI_MAP_ANONYMOUS ? SYSCALL_MEMORY : SYSCALL_MAPPING;
   case __NR_brk:
   case __NR_madvise:
   case __NR_mprotect:
   case __NR_mremap:
   case __NR_munmap:
      return SYSCALL_MEMORY;
   case __NR_clock_nanosleep:
   case __NR_futex:
   case __NR_nanosleep:
   case __NR_sched_yield:
      return SYSCALL_WAITING;
   default:
      return SYSCALL_OTHER;
   }
}

void kernel_init(ULong nanoseconds_per_unit)
{
   unit = nanoseconds_per_unit;
   syscalls = NEW_PER_THREAD(Syscall);
}

void kernel_before_syscall(ThreadId tid, UInt number, const UWord* arguments)
{

   Syscall* call = &syscalls[tid];
   threads_resume(tid);
   NOTIFY(observers, number, arguments);
   *call = (Syscall){counters.counting != 0, counters.role, kind_of(number, arguments)};
   if (!call->is_counted)
      return;
   if (unit) {
      Addr next = VG_(get_IP)(tid), address = machine_code_system_call(next);
      call->spot = code_spot(function_at(address), address, (UInt)(next - address));
      call->context = context_current();
      call->began = nanoseconds(VKI_CLOCK_MONOTONIC);
   }
   call->cpu_began = nanoseconds(VKI_CLOCK_THREAD_CPUTIME_ID);
}

void kernel_after_syscall(ThreadId tid)
{
   Syscall* call = &syscalls[tid];
   if (!call->is_counted)
      return;
   call->is_counted = False;
   ULong cpu_now = nanoseconds(VKI_CLOCK_THREAD_CPUTIME_ID);
   if (cpu_now < call->cpu_began)
      return; // this is the child of a fork, whose clock has started again
   KernelWork* sum = &work[call->role][call->kind];
   sum->calls++;
   sum->cpu_nanoseconds += cpu_now - call->cpu_began;
   if (!unit)
      return;
   // The readings are rounded, not their difference, so that short calls still add up.
   Cost cost = {
      {[COLUMN_SYSCALLS] = 1,
       [COLUMN_SYSCALL_TIME] = nanoseconds(VKI_CLOCK_MONOTONIC) / unit - call->began / unit,
       [COLUMN_SYSCALL_CPU_TIME] = cpu_now - call->cpu_began}};
   threads_resume(tid);
   context_charge(call->context, call->spot, &cost);
}

void kernel_observe_syscalls(void (*observer)(UInt number, const UWord* arguments))
{
   OBSERVE(observers, observer);
}

KernelWork kernel_work(Role role, SyscallKind kind)
{
   return work[role][kind];
}

void kernel_zero(void)
{
   VG_(memset)(work, 0, sizeof work);
}
