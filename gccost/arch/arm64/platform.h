// SPDX-License-Identifier: GPL-2.0-or-later
// Linux, ELF, glibc and Valgrind on arm64. arch/amd64/platform.h explains each name.
#ifndef GCCOST_ARCH_ARM64_PLATFORM_H
#define GCCOST_ARCH_ARM64_PLATFORM_H

#include "base/support.h"

#define ARCHITECTURE "arm64"
enum { ELF_MACHINE = 183 };

enum { HAS_FALSE_CALLS = True };

#define USUAL_L1 16384, 4, 64
#define USUAL_LL 262144, 8, 64

#define OLDER_WAITING_CALLS

// The thread pointer leads to a control block. The variables follow that, and `struct pthread`
// comes before it.
enum { THREAD_VECTOR_OFFSET = 0, THREAD_CONTROL_SIZE = 16 };

static inline Addr thread_locals_offset(SizeT size, SizeT alignment)
{
   return VG_ROUNDUP(THREAD_CONTROL_SIZE, alignment);
}

static inline Range thread_local_memory(Addr thread_pointer, SizeT size)
{
   enum { PTHREAD_SIZE = 1856 };
   return (Range){thread_pointer - PTHREAD_SIZE, thread_pointer + THREAD_CONTROL_SIZE + size};
}

#endif
