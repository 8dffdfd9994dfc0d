// SPDX-License-Identifier: GPL-2.0-or-later
// The way into a block, and its jumps to known blocks, in as few bytes of the usual path as will
// do. A large program waits mostly for the host to fetch its translations.
//
// VEX's jump sets the guest's instruction pointer, and then has bytes that the core patches once
// the target is translated, which *chains* the two. Here all of that is in the rare path, and the
// usual one has only a jump to it. Chaining aims that jump at the target itself. So a block cannot
// count on the instruction pointer, and sets it where it may be seen: if the block can fault, and
// when the thread's time slice is over.
#ifndef GCCOST_ARCH_AMD64_EXITS_H
#define GCCOST_ARCH_AMD64_EXITS_H

#include "arch/amd64/assembler.h"

#include "libvex.h"

// From now on, every translation must be made with these.
void exits_turn_on(void);

// In place of VEX's first instruction, which counts down the time slice.
void exits_place_entry(const VexTranslateArgs* translation, Bool may_fault);

// `chainer` is the core's code that is called until the jump is chained.
void exits_place_jump(Condition condition, Addr target, const void* chainer);

#endif
