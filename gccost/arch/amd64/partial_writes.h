// SPDX-License-Identifier: GPL-2.0-or-later
// VEX writes the low byte of a register by itself. If the whole register is read soon after, as it
// is after `setl`, the processor stalls until that write has reached its cache. So each such write
// is made into one of the whole register.
#ifndef GCCOST_ARCH_AMD64_PARTIAL_WRITES_H
#define GCCOST_ARCH_AMD64_PARTIAL_WRITES_H

#include "libvex_ir.h"

// The block's expressions are trees.
void partial_writes_widen(IRSB* block);

#endif
