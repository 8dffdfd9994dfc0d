// SPDX-License-Identifier: GPL-2.0-or-later
// Removes writes to the guest's registers that nothing can see, and that VEX keeps.
#ifndef GCCOST_ARCH_PRUNING_H
#define GCCOST_ARCH_PRUNING_H

#include "base/support.h"

#include "libvex_ir.h"

// `passes_flags` is False if no call, return or indirect jump of the block's function needs them.
void prune_block(IRSB* block, Bool passes_flags);

// Whether a fault or a helper may see the instruction pointer before the block has set it.
Bool block_may_fault_at_start(const IRSB* block);

#endif
