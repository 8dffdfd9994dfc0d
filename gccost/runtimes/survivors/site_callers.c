// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/survivors/site_callers.h"

const Context** first_context_of(const Function* function)
{
   static XArray* contexts; // by function id
   if (UNLIKELY(!contexts))
      contexts = NEW_ARRAY(const Context*);
   return ARRAY_SLOT(const Context*, contexts, function->id);
}

Spot* spot_of_stacks(void)
{
   static Spot* spot;
   if (!spot) {
      spot = spot_new_outside_code("(the stack)");
      spot_site(spot)->is_stack = True;
   }
   return spot;
}
