// SPDX-License-Identifier: GPL-2.0-or-later
// Decides which thread runs next, for a runtime whose work depends on that.
//
// Valgrind runs one thread at a time, in the order that the kernel happens to wake them. That
// spoils the figures of a parallel collector in two ways:
// - Nothing that a thread spins for can happen during its own turn, so it counts up to a timeslice
//   of instructions that no native run has. Here it *gives way* instead: it sleeps until another
//   thread has done something, and then looks once more.
// - How many of a runtime's domains take part in a collection depends on which have started or
//   ended by then. Here threads queue in an order that follows from what they do: one that is
//   created, or woken from a futex, has its place from that moment, however long the kernel takes.
//
// The program sees only another schedule. The queue is a preference, and no lock: a thread that
// does not come for its turn is passed over. Input, timers and signals still arrive when they will.
#ifndef GCCOST_TURNS_H
#define GCCOST_TURNS_H

#include "engine/symbols/function.h"

#include "libvex_ir.h"

// Valgrind's own order applies until the running thread calls this, or first gives way.
void turns_begin(void);

// The running thread has tried something that cannot succeed until another runs. It gives way if,
// in this turn, it enters a function that `is_retried`.
void turns_note_failure(void);

// For the translator, at the start of a block and at its end.
void turns_emit_start(IRSB* block, Placement place, Addr address);
void turns_emit_end(IRSB* block, Placement place, Addr address, IRJumpKind kind);

// The rest are for the core's events.
void turns_add_thread(ThreadId parent, ThreadId child);
void turns_remove_thread(ThreadId tid);
void turns_before_syscall(ThreadId tid, UInt number, const UWord* arguments);

// Other threads may run before these return. The first is for a thread's start and the end of its
// system calls, and the second for whenever it goes back to the scheduler.
void turns_wait(ThreadId tid);
void turns_on_stop(ThreadId tid);

#endif
