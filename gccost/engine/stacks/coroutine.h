// SPDX-License-Identifier: GPL-2.0-or-later
// Coroutines: stacks that the program's own code switches between, by swapcontext, longjmp or a few
// lines of assembly. No name marks a switch. It is a return or a jump that lands on another stack.
//
// Each coroutine's frames are a segment. While it runs, that lies on the frame by which the thread
// left its *home* stack. Coroutines do not nest: when one switches straight to another, the second
// takes its place, since nothing says that control will come back.
//
// Analyses keep each thread's open calls in a stack of their own. So when a coroutine is suspended,
// the hooks of its frames see them unwound, and they do not see them return.
#ifndef GCCOST_COROUTINE_H
#define GCCOST_COROUTINE_H

#include "engine/stacks/stack.h"

// For a return or a jump to `target` whose stack pointer is not the top frame's. Returns whether
// it is a switch. The top segment is then the one that control lands in, and is empty if it is new.
Bool coroutine_follow_switch(const Registers* registers, Addr target);

#endif
