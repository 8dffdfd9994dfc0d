// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/stacks/false_calls.h"

#include "arch/machine_code.h"
#include "arch/platform.h"
#include "engine/translate/rewrite.h"

static IRSB* correct(IRSB* block, Placement place)
{
   Int last = block->stmts_used - 1;
   while (block->stmts[last]->tag != Ist_IMark)
      last--;
   if (block->jumpkind == Ijk_Call && machine_code_is_jump(block->stmts[last]->Ist.IMark.addr))
      block->jumpkind = Ijk_Boring;
   return block;
}

void false_calls_init(void)
{
   if (HAS_FALSE_CALLS)
      rewrite_add(correct);
}
