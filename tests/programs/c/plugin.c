// SPDX-License-Identifier: GPL-2.0-or-later
// Built once for each NAME, so that two libraries have different code at the same address.
#include "burn.h"

static NOINLINE void NAME(void)
{
   burn();
}

void plugin_main(void)
{
   NAME();
}
