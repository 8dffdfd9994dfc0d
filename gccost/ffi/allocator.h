// SPDX-License-Identifier: GPL-2.0-or-later
// Watches the program's own allocator, which is not replaced, wherever it is linked from.
#ifndef GCCOST_ALLOCATOR_H
#define GCCOST_ALLOCATOR_H

#include "base/support.h"

void allocator_init(void);

// Whether the running thread is within one of the allocator's functions.
Bool allocator_is_running(void);

// For memory that the kernel gives out, and pointers that it keeps. They do nothing before `init`.
void allocator_before_syscall(UInt number, const UWord* arguments);
void allocator_after_syscall(ThreadId tid, UInt number, const UWord* arguments, SysRes result);

#endif
