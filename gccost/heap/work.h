// SPDX-License-Identifier: GPL-2.0-or-later
// The clock by which growth is judged: the instructions of the program's own work. The collector's
// are left out, since a leak makes more of them, and so are those of measuring the heap, as with
// Obj.reachable_words. Dumps do not reset it.
#ifndef GCCOST_HEAP_WORK_H
#define GCCOST_HEAP_WORK_H

#include "engine/costs/counters.h"

ULong work_done(void);

// Bytes.create takes no time, but stands for that of filling its block, as the kernel may.
void work_add_large_block(ULong words);

// Calls may nest, and may be on several threads.
void work_pause(void);
void work_resume(void);

// In a forked child.
void work_restart(void);

// A time in 16 bits, good to one part in a thousand: an exponent, and 10 bits of mantissa.
typedef UShort Moment;

Moment work_now(void);

ALWAYS_INLINE ULong moment_time(Moment moment)
{
   return (ULong)(moment & 1023) << (moment >> 10);
}

// Which of `n_parts` equal parts of the time up to `end` it is in.
static inline UInt time_part(ULong time, ULong end, UInt n_parts)
{
   return time >= end ? n_parts - 1 : (UInt)((double)time / (double)end * n_parts);
}

#endif
