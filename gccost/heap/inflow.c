// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/inflow.h"

enum { WHOLE = 16, LEAST_WEIGHT = WHOLE / 4, ENOUGH_TO_JUDGE = 1 << 16, LARGE_BATCH_PART = 4 };

// In bytes, since its weight was last judged.
typedef struct {
   ULong entered, live_then;
   UInt discount; // WHOLE less its weight
   Bool makes_batches;
} Survival;

Inflow inflow;

static XArray* by_site; // Survival
static Survival of_c;

static void add(Survival* survival, ULong bytes)
{
   survival->entered += bytes;
   inflow.bytes += bytes;
   inflow.weighed_bytes += bytes * (WHOLE - survival->discount) / WHOLE;
}

void inflow_add_words(UInt site, ULong words)
{
   add(ARRAY_SLOT(Survival, by_site, site), words * sizeof(UWord));
}

void inflow_add_c_bytes(ULong bytes)
{
   add(&of_c, bytes);
}

// A site whose words have fallen has dropped a batch, and may well keep all of the next. If the
// batch was large, that holds for good: later walks may all fall between two batches, and see
// neither one kept nor one dropped.
static void judge(Survival* survival, ULong live, ULong all_live)
{
   Bool has_fallen = live + survival->entered / 4 < survival->live_then;
   survival->makes_batches |= live + all_live / LARGE_BATCH_PART < survival->live_then;
   if (survival->entered < ENOUGH_TO_JUDGE && !has_fallen)
      return;
   ULong kept = live - VG_MIN(live, survival->live_then);
   ULong weight = has_fallen || survival->makes_batches
                     ? WHOLE
                     : VG_MAX(VG_MIN(2 * WHOLE * kept / survival->entered, WHOLE), LEAST_WEIGHT);
   *survival = (Survival){0, live, WHOLE - (UInt)weight, survival->makes_batches};
}

void inflow_restart(const Census* census)
{
   ULong all_live = census->live_c_bytes;
   for (Word id = 0; id < VG_(sizeXA)(by_site); id++)
      all_live += census->sites[id].live * sizeof(UWord);
   for (Word id = 0; id < VG_(sizeXA)(by_site); id++)
      judge(VG_(indexXA)(by_site, id), census->sites[id].live * sizeof(UWord), all_live);
   judge(&of_c, census->live_c_bytes, all_live);
   inflow = (Inflow){0};
}

void inflow_init(void)
{
   by_site = NEW_ARRAY(Survival);
}
