// SPDX-License-Identifier: GPL-2.0-or-later
// Each thread's own running totals. They stand still while other threads run, so the difference of
// two readings is what that thread did between them. Zeroing leaves them alone.
#ifndef GCCOST_METER_H
#define GCCOST_METER_H

#include "base/per_thread.h"
#include "engine/costs/counters.h"

typedef struct {
   ThreadId thread; // that is running, or ran last
   Cost* totals;    // by thread. That one's is less the process's total when it was resumed
} Meter;

extern Meter meter;

// These two are for thread.c.
void meter_init(void);
void meter_switch(ThreadId tid);

// Unlike thread_running, it names a thread even while all are suspended, as for a dump.
ALWAYS_INLINE ThreadId meter_thread(void)
{
   return meter.thread;
}

Cost meter_cost(ThreadId tid);

// These give some of the same columns, more cheaply.
ALWAYS_INLINE ULong meter_instructions(ThreadId tid)
{
   return meter.totals[tid].of[EVENT_IR] + (tid == meter.thread ? counters_counted() : 0);
}

ALWAYS_INLINE Work meter_gc_work(ThreadId tid)
{
   Work work = cost_gc_work(&meter.totals[tid]);
   if (tid == meter.thread)
      work_add(&work, cost_gc_work(counters_total()));
   return work;
}

#endif
