// SPDX-License-Identifier: GPL-2.0-or-later
// The helpers through which generated code reports calls, jumps between functions, and returns.
#ifndef GCCOST_TRANSFER_H
#define GCCOST_TRANSFER_H

#include "engine/stacks/stack.h"

#include "libvex_ir.h"

// Generated code calls one of these as the last act of a block, after the instruction has moved
// the stack pointer.
typedef void (*TransferHelper)(const Registers* registers, Spot* spot, Addr target);

typedef struct {
   TransferHelper call, jump, indirect_jump, return_;
} TransferHelpers;

// For code that keeps its frames off the machine's stack, and calls and returns by jumping.
typedef struct JumpHelpers {
   TransferHelper direct, indirect;
} JumpHelpers;

// The helpers for the transfers that a function makes. They are valid until the next call.
const TransferHelpers* transfer_helpers(const Function* function, Bool counts_accesses);

// Does the same as `helper` for a known target, given the spot's reserved edge. NULL if none does.
typedef void (*DirectHelper)(const Registers* registers, Edge* reserved, Addr target);
DirectHelper transfer_shortcut(TransferHelper helper);

// A large function's indirect jumps are mostly a `switch`, which needs no helper. For one of those,
// generated code first computes a bit that says whether the jump may leave the frame.
Bool transfer_is_likely_switch(Placement place);
IRExpr* transfer_emit_leaves(IRSB* block, Placement place, IRExpr* target);

// For the jump that enters the dynamic linker when a function is first called.
void transfer_to_resolver(const Registers* registers, Spot* spot, Addr target);

#endif
