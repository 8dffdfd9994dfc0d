// SPDX-License-Identifier: GPL-2.0-or-later
// The answers to the monitor command `status`.
#ifndef GCCOST_STATUS_H
#define GCCOST_STATUS_H

#include "base/support.h"

void status_init(void);

// For one thread, or for ALL_THREADS.
void status_zero(ThreadId thread);

void status_print(UInt n_dumps);

// The lines that callgrind_control reads. Costs and calls are those since the last zeroing.
void status_print_internal(ThreadId current, UInt n_dumps);

#endif
