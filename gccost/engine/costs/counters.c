// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/counters.h"

#include "base/core.h"

typedef struct {
   ULong* planes[N_ROLES];
} Lane;

static ULong ticks[N_TICKS];
Counters counters = {.ticks = ticks, .counting = ~0UL};

static XArray* lanes; // Lane; without planes until it is used
static UInt n_slots, capacity = 1 << 15;

// Most slots of most planes stay 0, and so take no memory.
static void replace_planes(Lane* lane, UInt new_capacity, UInt slots_to_keep)
{
   for (Role role = 0; role < N_ROLES; role++) {
      ULong* old = lane->planes[role];
      ULong* plane = core_map_zeroed(new_capacity * sizeof(ULong));
      if (old) {
         for (UInt slot = 0; slot < slots_to_keep; slot++)
            if (old[slot] != 0)
               plane[slot] = old[slot];
         core_unmap(old, capacity * sizeof(ULong));
      }
      lane->planes[role] = plane;
   }
}

ULong* const* counters_in_lane(UInt index)
{
   Lane* lane = ARRAY_SLOT(Lane, lanes, index);
   if (!lane->planes[0])
      replace_planes(lane, capacity, 0);
   return lane->planes;
}

static void load_planes(void)
{
   VG_(memcpy)(counters.planes, counters_in_lane(counters.lane), sizeof counters.planes);
   counters.plane = counters.planes[counters.role];
}

void counters_init(void)
{
   lanes = NEW_ARRAY(Lane);
   load_planes();
}

UInt counters_new_slot(void)
{
   if (n_slots == capacity) {
      FOR_EACH (Lane, lane, lanes)
         if (lane->planes[0])
            replace_planes(lane, 4 * capacity, n_slots);
      capacity *= 4;
      load_planes();
   }
   return n_slots++;
}

void counters_set_lane(UInt lane)
{
   counters.lane = lane;
   load_planes();
}

void counters_zero_lane(UInt lane)
{
   replace_planes(ARRAY_SLOT(Lane, lanes, lane), capacity, 0);
   load_planes();
}
