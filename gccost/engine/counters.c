// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/counters.h"

#include "engine/core.h"

Counters counters;

static UInt n_slots = N_TICKS, capacity;

// Most slots of most planes stay 0, and so take no memory.
static void replace_planes(UInt new_capacity, UInt slots_to_keep)
{
   for (Role role = 0; role < N_ROLES; role++) {
      ULong* old = counters.planes[role];
      ULong* plane = core_map_zeroed(new_capacity * sizeof(ULong));
      if (old) {
         for (UInt slot = 0; slot < slots_to_keep; slot++)
            if (old[slot] != 0)
               plane[slot] = old[slot];
         core_unmap(old, capacity * sizeof(ULong));
      }
      counters.planes[role] = plane;
   }
   capacity = new_capacity;
   counters.plane = counters.planes[counters.role];
}

void counters_init(void)
{
   replace_planes(1 << 15, 0);
}

UInt counters_new_slot(void)
{
   if (n_slots == capacity)
      replace_planes(4 * capacity, n_slots);
   return n_slots++;
}

void counters_zero(void)
{
   counters_total();
   counters.total = (Cost){0};
   replace_planes(capacity, N_TICKS);
}
