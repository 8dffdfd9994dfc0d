// SPDX-License-Identifier: GPL-2.0-or-later
// Words that the kernel keeps for the program, and will hand back. After
// `epoll_ctl(loop, EPOLL_CTL_ADD, fd, &(struct epoll_event){.data.ptr = handler})`, the program
// needs no other pointer to `handler`.
#ifndef GCCOST_KERNEL_HELD_H
#define GCCOST_KERNEL_HELD_H

#include "base/support.h"

void kernel_held_init(void);

void kernel_held_before_syscall(UInt number, const UWord* arguments);
// The call has succeeded.
void kernel_held_after_syscall(ThreadId tid, UInt number, const UWord* arguments, UWord result);

// Returns False if the kernel could not be asked for some of them.
Bool kernel_held_visit(void (*visit)(UWord word));

#endif
