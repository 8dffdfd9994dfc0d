// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/helper_calls.h"

// VEX needs no help here.
void helper_call_adapt(IRDirty* call)
{
}
