// SPDX-License-Identifier: GPL-2.0-or-later
// What Linux, ELF, glibc and Valgrind do differently on each architecture, whose files give the
// same names.
#ifndef GCCOST_ARCH_PLATFORM_H
#define GCCOST_ARCH_PLATFORM_H

#if defined(VGA_amd64)
#include "arch/amd64/platform.h"
#elif defined(VGA_arm64)
#include "arch/arm64/platform.h"
#endif

#endif
