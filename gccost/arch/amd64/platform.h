// SPDX-License-Identifier: GPL-2.0-or-later
// Linux, ELF, glibc and Valgrind on amd64.
#ifndef GCCOST_ARCH_AMD64_PLATFORM_H
#define GCCOST_ARCH_AMD64_PLATFORM_H

#include "base/support.h"

#define ARCHITECTURE "amd64"
enum { ELF_MACHINE = 62 };

// Whether VEX takes some jumps for calls.
enum { HAS_FALSE_CALLS = False };

// The caches where Valgrind cannot tell the host's, as Callgrind has them: size, ways and line.
#define USUAL_L1 65536, 2, 64
#define USUAL_LL 262144, 8, 64

// Older forms of system calls that wait, which not every architecture has.
#define OLDER_WAITING_CALLS __NR_poll, __NR_select, __NR_epoll_wait, __NR_pause

// From the thread pointer to the address of glibc's "dynamic thread vector".
enum { THREAD_VECTOR_OFFSET = 8 };

// From the thread pointer to the executable's thread-local variables. They lie just below it.
static inline Addr thread_locals_offset(SizeT size, SizeT alignment)
{
   return -size;
}

// The memory that holds `size` bytes of thread-local variables, and glibc's `struct pthread`.
static inline Range thread_local_memory(Addr thread_pointer, SizeT size)
{
   enum { PTHREAD_SIZE = 2304 };
   return (Range){thread_pointer - size, thread_pointer + PTHREAD_SIZE};
}

#endif
