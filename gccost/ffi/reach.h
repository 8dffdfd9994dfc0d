// SPDX-License-Identifier: GPL-2.0-or-later
// Finds what can still reach each C block, and which registered roots have leaked.
//
// A block is live if the runtime's real roots lead to it, or C's globals, stacks or thread-locals
// do, or the runtime still has it as a gift (gifts.h). It awaits the collector if only something
// with a finaliser still to run leads to it. Otherwise, if it has crossed or a stub has held it, it
// has leaked. Dead managed memory keeps nothing alive, and nor do the runtime's tables of roots: a
// root in a C block counts only while that block can be reached.
#ifndef GCCOST_REACH_H
#define GCCOST_REACH_H

#include "base/support.h"

// Sets `reach` in an array of Block* by address. Each owner's fate becomes FATE_FREED, or
// FATE_LEAKED if its own root keeps it alive. Counts the roots that have leaked, as errors. Returns
// False if the managed heap cannot be traced.
Bool reach_decide(XArray* sorted_blocks, Bool is_at_end);

// Sets `reach` as a collection would find it now, in a call that a stub is making of the runtime.
// That stub's C pointers do not count. Returns False if it cannot, or has taken its share of time.
Bool reach_search_in_stub(void);

// As in StubListener. While the heap is closed, decisions rest on the trace that was made as it
// closed. What has been freed since then has not leaked, and what a finaliser has missed has.
void reach_heap_closes(Bool is_for_good);
void reach_heap_opens(void);

#endif
