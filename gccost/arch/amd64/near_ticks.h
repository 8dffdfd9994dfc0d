// SPDX-License-Identifier: GPL-2.0-or-later
// Nearly every block adds to the ticks (engine/costs/counters.h), so each addition waits for the
// last. A processor passes a sum on soonest if its address is in a register that never changes.
// There is one such, which points to the thread's guest registers. So while translations run, the
// ticks lie in the second shadow of those, which has no other use.
#ifndef GCCOST_ARCH_AMD64_NEAR_TICKS_H
#define GCCOST_ARCH_AMD64_NEAR_TICKS_H

#include "arch/registers.h"
#include "arch/steps.h"

enum { OFFSET_NEAR_TICKS = 2 * sizeof(Registers) };

// From now on it moves them, and keeps the pointer to them right.
void near_ticks_turn_on(TickPlace place);

// Leaves nothing of them in the shadow. The core copies shadows to a signal's frame, where a count
// could pass for a pointer, and back again when the handler returns.
void near_ticks_put_away(void);

#endif
