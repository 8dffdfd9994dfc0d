// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/limits.h"

#include "base/per_thread.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"

typedef struct {
   enum { MAP_AT_FIXED, MAP_AT_HINT, MAP_ANYWHERE } kind;
   Addr start, size;
} MapRequest;

extern Word VG_(clo_main_stacksize);
extern UInt VG_(clo_max_threads);
extern struct vki_rlimit VG_(client_rlimit_stack);
extern Addr VG_(clstk_end);
extern Bool VG_(is_valid_tid)(ThreadId tid);

void __real_vgPlain_split_up_argv(Int argc, HChar** argv);
void __wrap_vgPlain_split_up_argv(Int argc, HChar** argv);
Addr __real_vgPlain_am_get_advisory(const MapRequest* request, Bool is_clients, Bool* is_found);
Addr __wrap_vgPlain_am_get_advisory(const MapRequest* request, Bool is_clients, Bool* is_found);

// A stack costs only address space until it grows. Each possible thread costs 7 KB from the start.
static const UWord largest_stack = 4UL << 30;
enum { MOST_THREADS = 1024 };

// Valgrind places mappings below 128 GiB. From there up to the kernel's own choices, all is free.
static const Range high_memory = {1UL << 40, 1UL << 46};

// This comes before any option is parsed, so --main-stacksize and --max-threads still win.
void __wrap_vgPlain_split_up_argv(Int argc, HChar** argv)
{
   VG_(clo_main_stacksize) = (Word)VG_MIN(VG_(client_rlimit_stack).rlim_cur, largest_stack);
   VG_(clo_max_threads) = MOST_THREADS;
   __real_vgPlain_split_up_argv(argc, argv);
}

// Chooses the address for an mmap. With OCAMLRUNPARAM=s=64M, OCaml 5 reserves 64 GiB for the minor
// heaps of 128 domains, for which the core has no room. It calls what lies above its own range
// "reserved", and lets the program map that as it would at a fixed address.
Addr __wrap_vgPlain_am_get_advisory(const MapRequest* request, Bool is_clients, Bool* is_found)
{
   Addr start = __real_vgPlain_am_get_advisory(request, is_clients, is_found);
   if (*is_found || !is_clients || request->kind == MAP_AT_FIXED || request->size == 0)
      return start;
   for (Addr at = high_memory.start;
        at < high_memory.end && request->size <= high_memory.end - at;) {
      const NSegment* segment = VG_(am_find_nsegment)(at);
      if (!segment)
         break;
      if (segment->kind == SkResvn && request->size - 1 <= segment->end - at) {
         *is_found = True;
         return at;
      }
      at = segment->end + 1;
   }
   return start;
}

Bool limits_stack_is_exhausted(void)
{
   const SizeT large_frame = 1 << 18, smallest = 1 << 20;
   SizeT size = VG_MAX((SizeT)VG_(clo_main_stacksize), smallest);
   const NSegment* stack = VG_(am_find_nsegment)(VG_(clstk_end));
   return stack && VG_(client_rlimit_stack).rlim_cur > size + large_frame &&
          VG_(clstk_end) - stack->start + large_frame > size;
}

Bool limits_threads_are_exhausted(void)
{
   FOR_EACH_THREAD (tid)
      if (!VG_(is_valid_tid)(tid))
         return False;
   return True;
}

void limits_before_exec(void)
{
   VG_(setrlimit)(VKI_RLIMIT_STACK, &VG_(client_rlimit_stack));
}
