// SPDX-License-Identifier: GPL-2.0-or-later
// Writes the profile, in several dumps if it is asked to. Each is a whole profile of its interval.
#ifndef GCCOST_DUMPS_H
#define GCCOST_DUMPS_H

#include "base/per_thread.h"
#include "output/ending.h"

void dumps_init(void);
void dumps_after_fork(void);

// Writes a dump and zeroes. If it cannot be written, its costs stay for the next. Unless threads
// are separate, `thread` makes no difference.
void dumps_write(const HChar* trigger, ThreadId thread);
void dumps_zero(ThreadId thread);

// The last dump, and the summary of them all. If an exec fails, it is written again later.
void dumps_write_last(Ending ending);

// The summary of the costs since the last dump.
void dumps_print_summary(void);

UInt dumps_written(void);

#endif
