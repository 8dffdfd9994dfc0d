// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of GHC's code on amd64.
#ifndef GCCOST_GHC_AMD64_H
#define GCCOST_GHC_AMD64_H

#include "arch/registers.h"

enum { OFFSET_HEAP_POINTER = OFFSET_OF(R12), OFFSET_HASKELL_STACK = OFFSET_OF(RBP) };

#endif
