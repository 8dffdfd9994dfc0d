// SPDX-License-Identifier: GPL-2.0-or-later
// The registers of GHC's code on arm64.
#ifndef GCCOST_GHC_ARM64_H
#define GCCOST_GHC_ARM64_H

#include "arch/registers.h"

enum { OFFSET_HEAP_POINTER = OFFSET_OF(X21), OFFSET_HASKELL_STACK = OFFSET_OF(X20) };

#endif
