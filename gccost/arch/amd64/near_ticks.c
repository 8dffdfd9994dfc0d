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

// They may be there already.
static void move_to(ULong* place)
{
   ULong* old = *ticks.pointer;
   for (UInt i = 0; i < ticks.count; i++) {
      ULong count = old[i];
      old[i] = 0;
      place[i] = count;
   }
   *ticks.pointer = place;
}

void near_ticks_put_away(void)
{
   if (home)
      move_to(home);
}

// A fault jumps past this function's end, so host_code_before_signal puts the ticks away too.
void __wrap_vgPlain_disp_run_translations(HWord* result, volatile void* registers, Addr translation)
{
   if (home)
      move_to((ULong*)((Addr)registers + OFFSET_NEAR_TICKS));
   __real_vgPlain_disp_run_translations(result, registers, translation);
   near_ticks_put_away();
}
