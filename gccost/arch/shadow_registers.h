// SPDX-License-Identifier: GPL-2.0-or-later
// Valgrind keeps a shadow of each register for the tool. Each architecture's file gives the same
// names.
#ifndef GCCOST_ARCH_SHADOW_REGISTERS_H
#define GCCOST_ARCH_SHADOW_REGISTERS_H

#if defined(VGA_amd64)
#include "arch/amd64/shadow_registers.h"
#else
#error "gccost does not know this architecture"
#endif

#endif
