// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/work.h"

static ULong left_out, paused_at, for_large_blocks;
static UInt n_pauses;

static ULong mutator_instructions(void)
{
   return counters_clock() - counters_total()->of[COLUMN_GC_IR];
}

ULong work_done(void)
{
   return (n_pauses > 0 ? paused_at : mutator_instructions()) + for_large_blocks - left_out;
}

void work_add_large_block(ULong words)
{
   for_large_blocks += n_pauses > 0 ? 0 : words / 2;
}

void work_pause(void)
{
   if (n_pauses++ == 0)
      paused_at = mutator_instructions();
}

void work_resume(void)
{
   tl_assert(n_pauses > 0);
   if (--n_pauses == 0)
      left_out += mutator_instructions() - paused_at;
}

void work_restart(void)
{
   left_out += work_done();
}

Moment work_now(void)
{
   ULong time = work_done();
   UInt shift = VG_MAX(64 - __builtin_clzll(time | 1) - 10, 0);
   return (Moment)(shift << 10 | time >> shift);
}
