// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/meter.h"

Meter meter;

void meter_init(void)
{
   meter.totals = NEW_PER_THREAD(Cost);
}

void meter_switch(ThreadId tid)
{
   if (tid == meter.thread)
      return;
   const Cost* total = counters_total();
   cost_add_total(&meter.totals[meter.thread], total);
   cost_subtract_total(&meter.totals[tid], total);
   meter.thread = tid;
}

Cost meter_cost(ThreadId tid)
{
   Cost cost = meter.totals[tid];
   if (tid == meter.thread)
      cost_add_total(&cost, counters_total());
   return cost;
}
