// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/reasons.h"

static XArray* reasons;

const XArray* reasons_all(void)
{
   if (!reasons)
      reasons = NEW_ARRAY(ReasonTotals);
   return reasons;
}

void reasons_add(Collection kind, Reason reason, ULong count, Work work)
{
   tl_assert(reason_labels[reason].id);
   FOR_EACH (ReasonTotals, totals, reasons_all()) {
      if (totals->kind == kind && totals->reason == reason) {
         totals->count += count;
         work_add(&totals->work, work);
         return;
      }
   }
   if (count > 0 || work.of[WORK_IR] > 0)
      VG_(addToXA)(reasons, &(ReasonTotals){kind, reason, count, work});
}

void reasons_zero(void)
{
   if (reasons)
      array_clear(reasons);
}
