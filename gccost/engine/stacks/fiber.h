// SPDX-License-Identifier: GPL-2.0-or-later
// Fibers: stacks that a runtime makes, moves and switches between. The runtime names each by a key,
// and marks the functions that switch with `switches_stack`.
#ifndef GCCOST_FIBER_H
#define GCCOST_FIBER_H

#include "engine/stacks/stack.h"

typedef struct {
   // The fiber that is running, as a switching function gives up control.
   UWord (*running)(const Registers* registers);
   // The fiber that one was started or resumed from; 0 for a thread's first stack.
   UWord (*parent)(UWord key);
   // The memory of the running thread's fiber, even while it runs C. Empty if it has none.
   Range (*running_place)(void);
} FiberModel;

void fibers_use_model(const FiberModel* model);

// Detaches and attaches segments to match the running fiber and its ancestors.
void fiber_follow_switch(const Registers* registers);

Range fiber_running_place(void);

// Puts a segment of any kind on top. From now on its cost is beneath the function that resumes it.
void fiber_attach_segment(Segment* fiber, const Registers* registers);

// The running fiber, which spanned `old_place`, has moved by `distance` and has a new key.
void fiber_move_running(UWord new_key, Range old_place, Addr distance);

// A fiber that is not attached to any thread, or NULL.
const Segment* fiber_detached(UWord key);

// Does nothing if the fiber is running.
void fiber_forget(UWord key);

// Frees a segment of any kind that is not on the stack.
void fiber_free_segment(Segment* segment);

#endif
