// SPDX-License-Identifier: GPL-2.0-or-later
#include "../c/burn.h"

void burn_unit(void)
{
   burn();
}
