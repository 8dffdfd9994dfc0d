// SPDX-License-Identifier: GPL-2.0-or-later
// On arm64, VEX makes all the machine code.
#include "arch/host_code.h"

Bool host_code_turn_on(TickPlace ticks)
{
   return False;
}

void host_code_before_signal(void)
{
}

void host_code_add(IRSB* block, IRExpr* input, const Snippet* snippet)
{
   tl_assert(False);
}

VexTranslateResult host_code_translate(Translator* translate, VexTranslateArgs* arguments)
{
   return translate(arguments);
}
