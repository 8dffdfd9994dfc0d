// SPDX-License-Identifier: GPL-2.0-or-later
// The guest's registers, by what they are for. Each architecture's file gives the same names.
#ifndef GCCOST_ARCH_REGISTERS_H
#define GCCOST_ARCH_REGISTERS_H

#if defined(VGA_amd64)
#include "arch/amd64/registers.h"
#else
#error "gccost does not know this architecture"
#endif

#endif
