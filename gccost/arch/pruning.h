// SPDX-License-Identifier: GPL-2.0-or-later
// Removes writes to the guest's registers that nothing can see, and that VEX keeps.
#ifndef GCCOST_ARCH_PRUNING_H
#define GCCOST_ARCH_PRUNING_H

#include "base/support.h"

#include "libvex_ir.h"

void prune_block(IRSB* block);

#endif
