// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/amd64/near_ticks.h"

typedef void Dispatcher(HWord* result, volatile void* registers, Addr translation);
Dispatcher __real_vgPlain_disp_run_translations, __wrap_vgPlain_disp_run_translations;

static TickPlace ticks;
static ULong* home;

void near_ticks_turn_on(TickPlace place)
{
   ticks = place;
   home = *place.pointer;
}

static void move_to(ULong* place)
{
   for (UInt i = 0; i < ticks.count; i++)
      place[i] = (*ticks.pointer)[i];
   *ticks.pointer = place;
}

// They go home between runs, since the core overwrites shadows as a thread starts or a signal
// handler returns. A fault skips that, but those come only after another run.
void __wrap_vgPlain_disp_run_translations(HWord* result, volatile void* registers, Addr translation)
{
   if (home)
      move_to((ULong*)((Addr)registers + OFFSET_NEAR_TICKS));
   __real_vgPlain_disp_run_translations(result, registers, translation);
   if (home)
      move_to(home);
}
