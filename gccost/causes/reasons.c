// SPDX-License-Identifier: GPL-2.0-or-later
#include "causes/reasons.h"

static XArray* reasons;

const XArray* reasons_all(void)
{
   if (!reasons)
      reasons = NEW_ARRAY(Reason);
   return reasons;
}

void reasons_add(Collection kind, const HChar* text, ULong count, Work work)
{
   FOR_EACH (Reason, reason, reasons_all()) {
      if (reason->kind == kind && (reason->text == text || text_equals(reason->text, text))) {
         reason->count += count;
         work_add(&reason->work, work);
         return;
      }
   }
   if (count > 0 || work.of[WORK_IR] > 0)
      VG_(addToXA)(reasons, &(Reason){kind, text, count, work});
}

void reasons_zero(void)
{
   if (reasons)
      array_clear(reasons);
}
