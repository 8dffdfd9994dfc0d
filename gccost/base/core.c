// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/core.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"
#include "valgrind.h"

enum FairSchedType { disable_fair_sched, enable_fair_sched, try_fair_sched };
extern enum FairSchedType VG_(clo_fair_sched);
extern Bool VG_(clo_trace_children);
extern const HChar* VG_(name_of_launcher);
extern const HChar* VG_(strerror)(UWord error_number);
extern SysRes VG_(pread)(Int fd, void* buffer, Int count, OffT offset);
extern SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                              RegWord, RegWord);

enum { HUGE_PAGE_SIZE = 2 << 20, MADV_HUGEPAGE = 14 };

void core_prefer_fair_scheduling(void)
{
   VG_(clo_fair_sched) = try_fair_sched;
}

Bool core_traces_children(void)
{
   return VG_(clo_trace_children);
}

const HChar* core_launcher(void)
{
   return VG_(name_of_launcher);
}

const HChar* core_error_text(UWord error_number)
{
   // The core's table lacks these, which are common when a file cannot be written.
   enum { NAME_TOO_LONG = 36, TOO_MANY_LINKS = 40, OVER_QUOTA = 122 };
   switch (error_number) {
   case NAME_TOO_LONG:
      return "File name too long";
   case TOO_MANY_LINKS:
      return "Too many levels of symbolic links";
   case OVER_QUOTA:
      return "Disk quota exceeded";
   default:
      return VG_(strerror)(error_number);
   }
}

Bool core_read_at(Int fd, void* buffer, SizeT size, ULong offset)
{
   const SizeT largest_read = 1 << 30;
   for (SizeT done = 0; done < size;) {
      Int count = (Int)VG_MIN(size - done, largest_read);
      SysRes result = VG_(pread)(fd, (UChar*)buffer + done, count, (OffT)(offset + done));
      if (sr_isError(result) || sr_Res(result) == 0)
         return False;
      done += sr_Res(result);
   }
   return True;
}

void* core_map_zeroed(SizeT size)
{
#if __VALGRIND_MINOR__ >= 21
   SysRes result = VG_(am_shadow_alloc)(VG_PGROUNDUP(size));
   if (sr_isError(result))
      VG_(out_of_memory_NORETURN)("gccost", size, sr_Err(result));
   return (void*)sr_Res(result);
#else
   void* start = VG_(am_shadow_alloc)(VG_PGROUNDUP(size));
   if (!start)
      VG_(out_of_memory_NORETURN)("gccost", size);
   return start;
#endif
}

void* core_map_dense(SizeT size)
{
   size = VG_ROUNDUP(size, HUGE_PAGE_SIZE);
   Addr start = VG_ROUNDUP(core_map_zeroed(size + HUGE_PAGE_SIZE), HUGE_PAGE_SIZE);
   // Where the kernel refuses, the pages stay small.
   VG_(do_syscall)(__NR_madvise, start, size, MADV_HUGEPAGE, 0, 0, 0, 0, 0);
   return (void*)start;
}

void* core_map_large(SizeT size)
{
   void* start = core_map_zeroed(size);
   if (size >= 2 * HUGE_PAGE_SIZE)
      VG_(do_syscall)(__NR_madvise, (Addr)start, size, MADV_HUGEPAGE, 0, 0, 0, 0, 0);
   return start;
}

void core_unmap(void* start, SizeT size)
{
   VG_(am_munmap_valgrind)((Addr)start, VG_PGROUNDUP(size));
}
