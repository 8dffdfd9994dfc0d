// SPDX-License-Identifier: GPL-2.0-or-later
// System calls and their time, by role. Valgrind runs them natively, so the time is real, but it
// includes what Valgrind does around each call.
#ifndef GCCOST_KERNEL_H
#define GCCOST_KERNEL_H

#include "engine/costs/role.h"

typedef enum {
   SYSCALL_MEMORY,
   SYSCALL_MAPPING, // of a file; its time is mostly Valgrind's, reading debug information
   SYSCALL_WAITING,
   SYSCALL_OTHER,
   N_SYSCALL_KINDS
} SyscallKind;

typedef struct {
   ULong calls, cpu_nanoseconds;
} KernelWork;

// With a unit other than 0, calls and their times go on lines and edges too. Elapsed time is kept
// in that many nanoseconds.
void kernel_init(ULong nanoseconds_per_unit);

void kernel_before_syscall(ThreadId tid, UInt number, const UWord* arguments);
void kernel_after_syscall(ThreadId tid);

// Observers are told before every system call, counted or not.
void kernel_observe_syscalls(void (*observer)(UInt number, const UWord* arguments));

KernelWork kernel_work(Role role, SyscallKind kind);
void kernel_zero(void);

#endif
