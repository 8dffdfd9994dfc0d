// SPDX-License-Identifier: GPL-2.0-or-later
// The program's resident memory, without Valgrind's: the pages of its own mappings that the kernel
// says are present. That falls only when the program gives memory back, so its peak is found by
// looking just before each such system call, and at the end.
#ifndef GCCOST_RESIDENT_H
#define GCCOST_RESIDENT_H

#include "base/support.h"

// In bytes. The rest are 0 unless there is an account, and then add up to `total`.
typedef struct {
   ULong total; // 0 if unknown, as where /proc cannot be read
   ULong live, free_heap, minor_heaps, c, stacks, other;
   ULong major_heap;
} Resident;

Bool resident_has_account(void);

void resident_init(void);
void resident_zero(void);

// Looks now, and so also brings the peak up to date.
Resident resident_now(void);

Resident resident_peak(void);

#endif
