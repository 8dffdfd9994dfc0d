// SPDX-License-Identifier: GPL-2.0-or-later
// Two switches decide whether costs are counted. Stacks, roles and hooks go on whatever they say,
// so nothing is missed that a later analysis needs.
//
// *Counting* (Callgrind's "collection") belongs to a thread. It starts the same in each, and is
// inverted by every toggling function on the thread's stack, and by every request.
// *Instrumentation* belongs to the process; while it is off, code is translated without counters
// and caches.
#ifndef GCCOST_SWITCHES_H
#define GCCOST_SWITCHES_H

#include "engine/stacks/edge.h"

typedef struct {
   Bool is_instrumenting;
   Bool may_toggle;   // generated code looks at counters.counting
   Bool has_been_off; // some work has not been counted, or may not have been
} Switches;

extern Switches switches;

// Call it before the program starts, if either is to start off or any function is to toggle.
void switches_init(Bool instruments, Bool counts, Bool has_toggling_functions);

// Observers are told after each change of counters.counting.
void switches_observe(void (*observer)(void));

// For edge observers: the callee's outermost activation inverts counting.
void switches_add_toggling_edge(Edge* edge);

// For the stack, as toggling frames come and go.
void switches_toggle(void);

// These two discard translations, so they are for client requests and monitor commands.
void switches_toggle_running_thread(void);
void switches_set_instrumentation(Bool is_on);

#endif
