// SPDX-License-Identifier: GPL-2.0-or-later
// An incremental collector with no write barrier learns of writes by making its heap read-only: its
// handler of SIGSEGV unprotects the page, and returns to the store. A lazy allocator does the same
// with memory that it has only reserved. That needs all registers to be up to date at each access,
// which is slow, so it starts only once a program is seen to do this.
#ifndef GCCOST_FAULTS_H
#define GCCOST_FAULTS_H

#include "base/support.h"

// For a system call that succeeded.
void faults_after_syscall(UInt number, const UWord* arguments);

#endif
