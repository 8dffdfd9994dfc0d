// SPDX-License-Identifier: GPL-2.0-or-later
// Storage for each of the program's threads, indexed by ThreadId. Valgrind gives the id of a thread
// that has ended to a later one, which then finds what the first left.
#ifndef GCCOST_PER_THREAD_H
#define GCCOST_PER_THREAD_H

#include "base/support.h"

#include "pub_tool_threadstate.h"

// Zeroed. Call it after options are parsed, since --max-threads sets the length.
#define NEW_PER_THREAD(Type) ((Type*)VG_(calloc)("gccost." #Type, VG_N_THREADS, sizeof(Type)))

#define FOR_EACH_THREAD(tid) for (ThreadId tid = 1; tid < VG_N_THREADS; tid++)

// Where one thread may be chosen, this chooses them all.
#define ALL_THREADS VG_INVALID_THREADID

#endif
