// SPDX-License-Identifier: GPL-2.0-or-later
#include "memory/resident.h"

#include "base/core.h"
#include "base/per_thread.h"
#include "engine/costs/kernel.h"
#include "engine/stacks/thread.h"
#include "heap/survey.h"
#include "runtimes/heap_events.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

// An entry of /proc/self/pagemap.
#define IS_PRESENT (1ULL << 63)
#define IS_FILE_OR_SHARED (1ULL << 61)
#define IS_EXCLUSIVE (1ULL << 56)

typedef struct {
   ULong total, major_heap, minor_heaps, stacks, anonymous;
} Pages;

static Resident peak;
static ULong accounted_total; // as the peak's account was taken; `other` has had the rest since
static ULong last_total, last_process_total; // at the last look; the second includes Valgrind
static Bool has_forked;
static Range* stacks; // by thread; Valgrind has forgotten them by the time of the last look

Bool resident_has_account(void)
{
   return heap_control && heap_control->use_of_page;
}

// Anonymous memory that has only been read is the kernel's one page of zeros, and takes no room.
// After a fork it cannot be told from a page that parent and child still share.
static Bool is_resident(ULong entry)
{
   return (entry & IS_PRESENT) && (has_forked || (entry & (IS_FILE_OR_SHARED | IS_EXCLUSIVE)));
}

static Bool count_pages(Int pagemap, Range range, Bool is_anonymous, Pages* pages)
{
   static ULong entries[4096];
   for (Addr at = range.start; at < range.end;) {
      UWord count = VG_MIN((range.end - at) / VKI_PAGE_SIZE, COUNT_OF(entries));
      if (!core_read_at(pagemap, entries, count * sizeof *entries,
                        at / VKI_PAGE_SIZE * sizeof *entries))
         return False;
      for (UWord i = 0; i < count; i++, at += VKI_PAGE_SIZE) {
         if (!is_resident(entries[i]))
            continue;
         PageUse use =
            is_anonymous && resident_has_account() ? heap_control->use_of_page(at) : PAGE_OTHER;
         pages->total++;
         pages->major_heap += use == PAGE_MAJOR_HEAP;
         pages->minor_heaps += use == PAGE_MINOR_HEAP;
         pages->anonymous += use == PAGE_OTHER && is_anonymous;
      }
   }
   return True;
}

static Bool count_mappings(Int pagemap, Pages* pages)
{
   Addr* starts = NULL;
   Int count = -256; // the core answers with minus the room that it needs
   while (count < 0) {
      starts = VG_(realloc)("gccost.resident", starts, -count * sizeof(Addr));
      count = VG_(am_get_segment_starts)(SkAnonC | SkFileC | SkShmC, starts, -count);
   }
   Bool is_read = True;
   for (Int i = 0; i < count && is_read; i++) {
      NSegment segment = *VG_(am_find_nsegment)(starts[i]);
      if (segment.hasR || segment.hasW || segment.hasX)
         is_read = count_pages(pagemap, (Range){segment.start, segment.end + 1},
                               segment.kind == SkAnonC, pages);
   }
   VG_(free)(starts);
   return is_read;
}

// glibc gives the stack of a thread that has ended to a later one.
static void note_stack(ThreadId tid)
{
   Addr highest = VG_PGROUNDUP(thread_own_stack().end);
   if (stacks[tid].end == highest)
      return;
   FOR_EACH_THREAD (other)
      if (stacks[other].end == highest)
         stacks[other] = (Range){0};
   stacks[tid] = (Range){VG_PGROUNDUP(thread_own_stack().start), highest};
}

static ULong count_thread_stacks(Int pagemap)
{
   Pages pages = {0};
   FOR_EACH_THREAD (tid) {
      const NSegment* segment = stacks[tid].end ? VG_(am_find_nsegment)(stacks[tid].end - 1) : NULL;
      if (segment && segment->kind == SkAnonC)
         count_pages(pagemap, (Range){VG_MAX(stacks[tid].start, segment->start), stacks[tid].end},
                     False, &pages);
   }
   return pages.total;
}

// Reading it costs the same whatever the size.
static ULong process_total(void)
{
   HChar text[128] = "", *resident;
   Int fd = VG_(fd_open)("/proc/self/statm", VKI_O_RDONLY, 0);
   if (fd < 0)
      return 0;
   VG_(read)(fd, text, sizeof text - 1);
   VG_(close)(fd);
   VG_(strtoull10)(text, &resident);
   return VG_(strtoull10)(resident, NULL) * VKI_PAGE_SIZE;
}

static ULong take(ULong* rest, ULong wanted)
{
   ULong taken = VG_MIN(*rest, wanted);
   *rest -= taken;
   return taken;
}

// malloc's memory may never have been touched, so each use gets no more than there is.
static Resident account_for(Pages pages)
{
   Resident account = {pages.total * VKI_PAGE_SIZE};
   if (!resident_has_account())
      return account;
   ULong major = account.major_heap = pages.major_heap * VKI_PAGE_SIZE;
   ULong minor = pages.minor_heaps * VKI_PAGE_SIZE, rest = pages.anonymous * VKI_PAGE_SIZE;
   ULong live = survey_latest().recent_words * sizeof(UWord);
   account.live = take(&major, live);
   account.live +=
      take(&minor, VG_MIN(live - account.live, survey_latest().young_words * sizeof(UWord)));
   account.free_heap = major;
   account.minor_heaps = minor;
   account.stacks = take(&rest, pages.stacks * VKI_PAGE_SIZE + heap_control->stack_bytes());
   // What live blocks own includes channels, which the audit does not count, and fibers.
   ULong owned =
      survey_latest().c_bytes - VG_MIN(survey_latest().c_bytes, heap_control->stack_bytes());
   account.c = take(&rest, c_heap ? VG_MAX(c_heap->bytes_in_use(), owned) : 0);
   account.other = account.total - account.live - major - minor - account.stacks - account.c;
   return account;
}

// Memory often stays at its peak long after the data that raised it has died. So of the accounts
// that are within 3% of the peak, the one with the most live data is kept.
static void consider_as_peak(Resident now)
{
   ULong highest = VG_MAX(now.total, peak.total), near = highest - highest / 32;
   if (now.total >= near && (accounted_total < near || now.live >= peak.live)) {
      peak = now;
      accounted_total = now.total;
   }
   peak.other += resident_has_account() ? highest - peak.total : 0;
   peak.total = highest;
}

Resident resident_now(void)
{
   Pages pages = {0};
   Int pagemap = VG_(fd_open)("/proc/self/pagemap", VKI_O_RDONLY, 0);
   if (pagemap < 0)
      return (Resident){0};
   Bool is_read = count_mappings(pagemap, &pages);
   pages.stacks = count_thread_stacks(pagemap);
   VG_(close)(pagemap);
   if (!is_read)
      return (Resident){0};
   Resident now = account_for(pages);
   last_total = now.total;
   last_process_total = process_total();
   consider_as_peak(now);
   return now;
}

Resident resident_peak(void)
{
   return peak;
}

// The program's share can have grown by no more than the whole process has.
static Bool may_have_reached(ULong bytes)
{
   return last_total + process_total() >= bytes + last_process_total;
}

static Bool may_be_new_peak(void)
{
   return may_have_reached(peak.total + peak.total / 50);
}

static void before_syscall(UInt number, const UWord* arguments)
{
   Bool may_release = number == __NR_munmap || number == __NR_mremap || number == __NR_madvise ||
                      number == __NR_brk || (number == __NR_mmap && (arguments[3] & VKI_MAP_FIXED));
   if (may_release && may_be_new_peak())
      resident_now();
}

static void after_walk(void)
{
   Bool has_more_live = survey_latest().words * sizeof(UWord) > peak.live + peak.live / 20;
   if (has_more_live ? may_have_reached(peak.total - peak.total / 32) : may_be_new_peak())
      resident_now();
}

static void after_fork(ThreadId tid)
{
   has_forked = True;
}

void resident_init(void)
{
   stacks = NEW_PER_THREAD(Range);
   threads_observe(note_stack);
   kernel_observe_syscalls(before_syscall);
   survey_observe(after_walk);
   VG_(atfork)(NULL, after_fork, after_fork);
}

void resident_zero(void)
{
   peak = (Resident){0};
   last_total = last_process_total = 0;
}
