// SPDX-License-Identifier: GPL-2.0-or-later
// VEX loads a float by zeroing the guest's register and then writing its low half. The processor
// stalls when the whole is next read, unless one write has made it.
#ifndef GCCOST_ARCH_AMD64_FLOAT_LOADS_H
#define GCCOST_ARCH_AMD64_FLOAT_LOADS_H

#include "libvex_ir.h"

// Makes each such load write the whole register. The block's IR is no longer flat.
void float_loads_join(IRSB* block);

#endif
