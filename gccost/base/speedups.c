// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/speedups.h"

#include "base/core.h"

#include "pub_tool_options.h"

extern Int VG_(clo_sanity_level);

SysRes __real_vgPlain_am_mmap_anon_float_valgrind(SizeT size);
SysRes __wrap_vgPlain_am_mmap_anon_float_valgrind(SizeT size);
__typeof__(sanityCheckIRSB) __real_sanityCheckIRSB, __wrap_sanityCheckIRSB;
IRSB *__real_cprop_BB(IRSB*block), *__wrap_cprop_BB(IRSB*block);
void __real_do_deadcode_BB(IRSB*block), __wrap_do_deadcode_BB(IRSB*block);

static const IRSB* tidy_block;

// This is where translations and Valgrind's own heap get their memory.
SysRes __wrap_vgPlain_am_mmap_anon_float_valgrind(SizeT size)
{
   SysRes result = __real_vgPlain_am_mmap_anon_float_valgrind(size);
   if (!sr_isError(result))
      core_prefer_huge_pages((void*)sr_Res(result), size);
   return result;
}

// VEX checks the types in each block twice, which is a fifth of the time that translation takes.
// --sanity-level=2 asks for that.
void __wrap_sanityCheckIRSB(const IRSB* block, const HChar* caller, Bool is_flat, IRType word)
{
   if (VG_(clo_sanity_level) > 1)
      __real_sanityCheckIRSB(block, caller, is_flat, word);
}

void speedups_note_tidy_block(const IRSB* block)
{
   tidy_block = block;
}

// With these two, VEX folds the constants and drops the dead code that a tool has added.
IRSB* __wrap_cprop_BB(IRSB* block)
{
   return block == tidy_block ? block : __real_cprop_BB(block);
}

void __wrap_do_deadcode_BB(IRSB* block)
{
   if (block != tidy_block)
      __real_do_deadcode_BB(block);
}
