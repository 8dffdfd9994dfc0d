// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/attempts.h"

#include "arch/host_code.h"
#include "engine/translate/ir.h"

#include "pub_tool_options.h"

// VEX's own copy of its options. It reads those, and VG_(clo_px_file_backed), at each attempt.
extern VexControl vex_control;

static Bool has_given_up;

static IRSB* give_up(const IRSB* block)
{
   has_given_up = True;
   IRSB* empty = deepCopyIRSBExceptStmts(block);
   empty->next = ir_word(0);
   empty->jumpkind = Ijk_Boring;
   return empty;
}

IRSB* attempt_shorter_block(const IRSB* block, UInt n_instructions)
{
   tl_assert(n_instructions > 0 && (Int)n_instructions < vex_control.guest_max_insns);
   vex_control.guest_max_insns = (Int)n_instructions;
   return give_up(block);
}

IRSB* attempt_with_all_registers(const IRSB* block)
{
   if (VG_(clo_px_file_backed) == VexRegUpdAllregsAtEachInsn)
      return NULL;
   VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
   return give_up(block);
}

Translator __real_LibVEX_Translate, __wrap_LibVEX_Translate;

VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs* arguments)
{
   Int usual_length = vex_control.guest_max_insns;
   VexRegisterUpdates usual_updates = VG_(clo_px_file_backed);
   VexTranslateResult result;
   do {
      has_given_up = False;
      result = host_code_translate(__real_LibVEX_Translate, arguments);
   } while (has_given_up);
   vex_control.guest_max_insns = usual_length;
   VG_(clo_px_file_backed) = usual_updates;
   return result;
}
