// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/backtrace.h"

void backtrace_load_user_spot(Slot slot)
{
   snippet_step(STEP_LOAD, slot, sum_of_pointer(&stack.top));
   snippet_step(STEP_LOAD, slot, (Sum){slot, offsetof(Frame, user_spot)});
}
