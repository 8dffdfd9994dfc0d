// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/costs/cost.h"

const HChar* event_name(Event event)
{
   static const HChar* const names[N_EVENTS] = {"Ir",   "Dr",   "Dw",   "I1mr", "D1mr",
                                                "D1mw", "ILmr", "DLmr", "DLmw"};
   return names[event];
}

Bool cost_is_zero(const Cost* cost)
{
   ULong any = 0;
   for (Int i = 0; i < N_COLUMNS; i++)
      any |= cost->of[i];
   return any == 0;
}

ULong cost_l1_misses(const Cost* cost)
{
   return cost->of[EVENT_I1MR] + cost->of[EVENT_D1MR] + cost->of[EVENT_D1MW];
}

ULong cost_ll_misses(const Cost* cost)
{
   return cost->of[EVENT_ILMR] + cost->of[EVENT_DLMR] + cost->of[EVENT_DLMW];
}
