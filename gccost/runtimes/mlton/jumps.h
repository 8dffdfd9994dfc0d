// SPDX-License-Identifier: GPL-2.0-or-later
// The call graph of native ML code, which calls, returns and raises by jumping.
//
// Its frames are on a stack in the heap, and not on the machine's. At every jump a register points
// to the callee's frame, so its distance from the stack's bottom serves as a stack pointer. A
// function that is already on the shadow stack gets no second frame, since that would carry no
// cost: however deep the recursion, the shadow stack is no longer than the list of functions.
#ifndef GCCOST_MLTON_JUMPS_H
#define GCCOST_MLTON_JUMPS_H

void mlton_jumps_init(void);

#endif
