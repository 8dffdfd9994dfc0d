// SPDX-License-Identifier: GPL-2.0-or-later
// Looks ahead in the program's code, to learn whether it needs the flags that it is entered with.
#ifndef GCCOST_ARCH_FLAGS_H
#define GCCOST_ARCH_FLAGS_H

#include "base/support.h"

// True only if the code from `address` surely sets them all, within `readable`, before it reads
// any.
Bool flags_are_dead_at(Addr address, Range readable);

#endif
