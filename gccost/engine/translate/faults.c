// SPDX-License-Identifier: GPL-2.0-or-later
#include "engine/translate/faults.h"

#include "base/core.h"
#include "base/guest.h"

#include "pub_tool_options.h"
#include "pub_tool_vkiscnums.h"

static Bool handles_faults, protects_heap, is_precise;

// The dynamic loader protects parts of files, and guard pages cannot even be read.
static Bool is_write_barrier(Addr start, UWord protection)
{
   const NSegment* segment = VG_(am_find_nsegment)(start);
   return (protection & (VKI_PROT_READ | VKI_PROT_WRITE)) == VKI_PROT_READ && segment &&
          segment->kind != SkFileC;
}

void faults_after_syscall(UInt number, const UWord* arguments)
{
   if (number == __NR_rt_sigaction && (Int)arguments[0] == VKI_SIGSEGV && arguments[1])
      handles_faults = guest_pointer_at(arguments[1]) > (Addr)VKI_SIG_IGN;
   if (number == __NR_mprotect)
      protects_heap |= is_write_barrier(arguments[0], arguments[2]);
   if (handles_faults && protects_heap && !is_precise) {
      is_precise = True;
      VG_(clo_px_file_backed) = VG_MAX(VG_(clo_px_file_backed), VexRegUpdAllregsAtMemAccess);
      core_discard_translations();
   }
}
