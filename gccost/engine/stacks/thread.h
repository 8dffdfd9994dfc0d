// SPDX-License-Identifier: GPL-2.0-or-later
// Gives each thread, and each signal handler while it runs, a shadow stack of its own (stack.h).
#ifndef GCCOST_THREAD_H
#define GCCOST_THREAD_H

#include "engine/stacks/stack.h"

void threads_init(void);

// The thread whose frames are on the shadow stack. Hooks use it to find their own state.
ALWAYS_INLINE ThreadId thread_running(void)
{
   return stack.thread;
}

// The running thread's machine stack, as the kernel or pthread_create made it.
ALWAYS_INLINE Range thread_own_stack(void)
{
   return stack.own_stack;
}

// How many signal handlers the running thread is within.
UInt thread_handler_depth(void);

// Not for use while the thread is within a block; hooks are given its registers.
void thread_registers(ThreadId tid, Registers* registers);
Addr thread_pointer(ThreadId tid);

// The running strand's C frames are now on this stack.
void thread_set_own_stack(Range range);

// The thread is about to end while the process goes on.
void thread_will_exit(ThreadId tid);

// Ends the signal handlers that a jump to `sp` has left. Returns whether there were any.
Bool thread_leave_abandoned_handlers(Addr sp);

// Settles the cost of all open frames. Returns what to pass to threads_resume afterwards.
ThreadId threads_suspend(void);
void threads_resume(ThreadId tid);

// Observers are told whenever a thread's frames have been put on the shadow stack.
typedef void (*ThreadObserver)(ThreadId tid);
void threads_observe(ThreadObserver observer);

// These are told just before the scheduler runs a thread, even the same one again.
typedef void (*TimesliceObserver)(ULong scheduler_blocks);
void threads_observe_timeslices(TimesliceObserver observer);

// Visits every segment of every thread and signal handler, while they are suspended. `is_top` marks
// the innermost segment of each, which is the one that its registers belong to.
void threads_visit_segments(void (*visit)(ThreadId tid, const Segment* segment, Bool is_top));

// In a forked child, only `survivor` exists.
void threads_keep_only(ThreadId survivor);

#endif
