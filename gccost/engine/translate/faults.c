// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/faults.h"

#include "base/core.h"
#include "base/guest.h"

#include "pub_tool_options.h"
#include "pub_tool_vkiscnums.h"

static Bool handles_faults, handles_on_own_stack, protects_heap, reserves_memory, is_precise;

// The dynamic loader protects parts of files.
static Bool protects_anonymous_memory(Addr start, UWord protection)
{
   const NSegment* segment = VG_(am_find_nsegment)(start);
   return !(protection & VKI_PROT_WRITE) && segment && segment->kind != SkFileC;
}

static void note_handler(Addr action)
{
   handles_faults =
      guest_pointer_at(action + offsetof(vki_sigaction_toK_t, ksa_handler)) > (Addr)VKI_SIG_IGN;
   handles_on_own_stack =
      (guest_pointer_at(action + offsetof(vki_sigaction_toK_t, sa_flags)) & VKI_SA_ONSTACK) != 0;
}

// Every thread's stack is first reserved, with no access. So that counts only with a handler that
// cannot be meant for an overflow of the stack.
void faults_after_syscall(UInt number, const UWord* arguments)
{
   if (number == __NR_rt_sigaction && (Int)arguments[0] == VKI_SIGSEGV && arguments[1])
      note_handler(arguments[1]);
   if (number == __NR_mprotect)
      protects_heap |= protects_anonymous_memory(arguments[0], arguments[2]);
   if (number == __NR_mmap && (arguments[3] & VKI_MAP_ANONYMOUS))
      reserves_memory |= !(arguments[2] & (VKI_PROT_WRITE | VKI_PROT_EXEC));
   Bool may_resume = protects_heap || (reserves_memory && !handles_on_own_stack);
   if (handles_faults && may_resume && !is_precise) {
      is_precise = True;
      VG_(clo_px_file_backed) = VG_MAX(VG_(clo_px_file_backed), VexRegUpdAllregsAtMemAccess);
      core_discard_translations();
   }
}
