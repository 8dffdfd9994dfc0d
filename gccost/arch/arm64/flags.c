// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/flags.h"

// Few instructions set the flags here, so there is little to save.
Bool flags_are_dead_at(Addr address, Range readable)
{
   return False;
}
