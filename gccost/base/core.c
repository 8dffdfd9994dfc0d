// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/core.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_guest.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"
#include "valgrind.h"

enum FairSchedType { disable_fair_sched, enable_fair_sched, try_fair_sched };
extern enum FairSchedType VG_(clo_fair_sched);
extern Bool VG_(clo_trace_children);
extern UInt VG_(clo_sim_hints);
extern const HChar* VG_(clo_toolname);
extern const HChar* VG_(name_of_launcher);
extern const HChar* VG_(strerror)(UWord error_number);
extern void VG_(discard_translations)(Addr start, ULong size, const HChar* who);
extern SysRes VG_(pread)(Int fd, void* buffer, Int count, OffT offset);
extern SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                              RegWord, RegWord);
extern Bool VG_(should_we_trace_this_child)(const HChar* path, const HChar** arguments);
extern Int VG_(check_executable)(Bool* is_setuid, const HChar* path, Bool allows_setuid);
extern SysRes VG_(am_mmap_anon_float_client)(SizeT size, Int protection);
extern Int VG_(safe_fd)(Int fd);
extern Int VG_(count_living_threads)(void);
extern Bool VG_(is_exiting)(ThreadId tid);
extern Int VG_(cl_exec_fd);
extern struct {
   Int fd;
   enum { LOG_TO_FD, LOG_TO_FILE, LOG_TO_SOCKET } type;
} VG_(log_output_sink);

HChar* __real_vgPlain_getenv(const HChar* name);
HChar* __wrap_vgPlain_getenv(const HChar* name);
Int __real_vgPlain_unlink(const HChar* path);
Int __wrap_vgPlain_unlink(const HChar* path);

Bool __real_vgPlain_gdbserver_report_signal(vki_siginfo_t* signal, ThreadId tid);
Bool __wrap_vgPlain_gdbserver_report_signal(vki_siginfo_t* signal, ThreadId tid);

static UInt last_signal;
enum ThreadStatus { VgTs_Yielding = 4 };
extern void VG_(release_BigLock)(ThreadId tid, enum ThreadStatus status, const HChar* who);
extern void VG_(acquire_BigLock)(ThreadId tid, const HChar* who);

enum { HUGE_PAGE_SIZE = 2 << 20, MADV_HUGEPAGE = 14 };

void core_prefer_fair_scheduling(void)
{
   VG_(clo_fair_sched) = try_fair_sched;
}

void core_emulate_exclusive_accesses(void)
{
   enum { SimHint_fallback_llsc = 6 };
   VG_(clo_sim_hints) |= 1 << SimHint_fallback_llsc;
}

Bool core_traces_children(void)
{
   return VG_(clo_trace_children);
}

void core_set_tracing_of_children(Bool is_on)
{
   VG_(clo_trace_children) = is_on;
}

Bool core_will_trace(const HChar* path)
{
   return VG_(should_we_trace_this_child)(path, NULL);
}

Bool core_can_trace(const HChar* path)
{
   return VG_(check_executable)(NULL, path, False) == 0;
}

// The arguments before `noexecpass` came from VALGRIND_OPTS and the like, and are not passed on.
void core_pass_on(HChar* option)
{
   XArray* arguments = VG_(args_for_valgrind);
   SizeT name_length = (SizeT)(VG_(strchr)(option, '=') + 1 - option);
   for (Word i = VG_(sizeXA)(arguments) - 1; i >= VG_(args_for_valgrind_noexecpass); i--)
      if (VG_(strncmp)(*(HChar**)VG_(indexXA)(arguments, i), option, name_length) == 0)
         VG_(removeIndexXA)(arguments, i);
   VG_(addToXA)(arguments, &option);
}

// The stack has argc, argv and NULL just before the environment. A name that fits ends where the
// old one did, since some programs count on their arguments being adjacent.
void core_set_program_name(const HChar* name)
{
   Word argc = 1 + VG_(sizeXA)(VG_(args_for_client));
   HChar** argv = VG_(client_envp) - 1 - argc;
   if ((Word)argv[-1] != argc)
      return;
   SizeT length = VG_(strlen)(name), room = VG_(strlen)(argv[0]);
   if (length <= room) {
      argv[0] = VG_(strcpy)(argv[0] + room - length, name);
      return;
   }
   SysRes page =
      VG_(am_mmap_anon_float_client)(VG_PGROUNDUP(length + 1), VKI_PROT_READ | VKI_PROT_WRITE);
   if (!sr_isError(page))
      argv[0] = VG_(strcpy)((HChar*)sr_Res(page), name);
}

Word core_syscall(UWord number, UWord a, UWord b, UWord c, UWord d)
{
   SysRes result = VG_(do_syscall)(number, a, b, c, d, 0, 0, 0, 0);
   return sr_isError(result) ? -(Word)sr_Err(result) : (Word)sr_Res(result);
}

Int core_hide_descriptor(Int fd)
{
   return VG_(safe_fd)(fd);
}

UInt core_living_threads(void)
{
   return (UInt)VG_(count_living_threads)();
}

// The core offers GDB each signal, attached or not, but tells a tool only of those with a handler.
Bool __wrap_vgPlain_gdbserver_report_signal(vki_siginfo_t* signal, ThreadId tid)
{
   if (!VG_(is_exiting)(tid))
      last_signal = (UInt)signal->si_signo;
   return __real_vgPlain_gdbserver_report_signal(signal, tid);
}

UInt core_last_signal(void)
{
   return last_signal;
}

static Bool can_write_in(const HChar* folder)
{
   enum { WRITE_AND_SEARCH = 3 };
   return folder &&
          core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)folder, WRITE_AND_SEARCH, 0) == 0;
}

HChar* core_temporary_folder(HChar* wanted)
{
   HChar* const folders[] = {wanted, "/tmp", "/var/tmp", "/dev/shm"};
   for (UInt i = 0; i < COUNT_OF(folders); i++)
      if (can_write_in(folders[i]))
         return folders[i];
   return NULL;
}

// The core does not start unless it can make files in TMPDIR, which a wrapper may have set to a
// folder that is not there yet. The program's own environment is left alone.
HChar* __wrap_vgPlain_getenv(const HChar* name)
{
   HChar* value = __real_vgPlain_getenv(name);
   return VG_(strcmp)(name, "TMPDIR") == 0 ? core_temporary_folder(value) : value;
}

// After a change of user or root, the core cannot remove its pipes for vgdb, and would complain of
// each. `gccost run` removes them.
Int __wrap_vgPlain_unlink(const HChar* path)
{
   Int result = __real_vgPlain_unlink(path);
   return VG_(strstr)(path, "/vgdb-pipe-") ? 0 : result;
}

Int core_log_descriptor(void)
{
   return VG_(log_output_sink).type == LOG_TO_FD && VG_(log_output_sink).fd > 2
             ? VG_(log_output_sink).fd
             : -1;
}

void core_keep_at_exec(Int fd, Bool is_kept)
{
   if (fd >= 0)
      core_syscall(__NR_fcntl, fd, VKI_F_SETFD, is_kept ? 0 : VKI_FD_CLOEXEC, 0);
}

static Word flags_of(Int fd)
{
   return core_syscall(__NR_fcntl, fd, VKI_F_GETFL, 0, 0);
}

// The program may have opened the same file, but only a copy of the log's descriptor shares its
// flags. It had the lowest free number.
void core_close_stray_log(void)
{
   Int log = VG_(log_output_sink).fd;
   if (VG_(log_output_sink).type != LOG_TO_FILE)
      return;
   for (Int fd = 0; fd < log && flags_of(fd) >= 0; fd++) {
      Word flags = flags_of(log);
      if (flags_of(fd) != flags)
         continue;
      core_syscall(__NR_fcntl, log, VKI_F_SETFL, flags ^ VKI_O_NONBLOCK, 0);
      Bool is_copy = flags_of(fd) != flags;
      core_syscall(__NR_fcntl, log, VKI_F_SETFL, flags, 0);
      if (is_copy) {
         VG_(close)(fd);
         return;
      }
   }
}

Int core_program_descriptor(void)
{
   return VG_(cl_exec_fd);
}

const HChar* core_tool_name(void)
{
   return VG_(clo_toolname);
}

const HChar* core_launcher(void)
{
   return VG_(name_of_launcher);
}

void core_discard_translations(void)
{
   VG_(discard_translations)(VKI_PAGE_SIZE, -(ULong)VKI_PAGE_SIZE, "gccost");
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

Bool core_sleep(ThreadId tid, const UInt* word, Long nanoseconds)
{
   enum { TIMED_OUT = 110 };
   struct vki_timespec limit = {0, nanoseconds};
   UInt seen = *word;
   VG_(release_BigLock)(tid, VgTs_Yielding, "gccost");
   SysRes result = VG_(do_syscall)(__NR_futex, (UWord)word, VKI_FUTEX_WAIT | VKI_FUTEX_PRIVATE_FLAG,
                                   seen, (UWord)&limit, 0, 0, 0, 0);
   VG_(acquire_BigLock)(tid, "gccost");
   return sr_Err(result) != TIMED_OUT;
}

void core_wake(const UInt* word)
{
   VG_(do_syscall)
   (__NR_futex, (UWord)word, VKI_FUTEX_WAKE | VKI_FUTEX_PRIVATE_FLAG, 1, 0, 0, 0, 0, 0);
}

// Each block counts down host_EvC_COUNTER, which is the same field of every guest's state.
Bool core_timeslice_is_over(ThreadId tid)
{
   Int blocks_left;
   VG_(get_shadow_regs_area)
   (tid, (UChar*)&blocks_left, 0, offsetof(VexGuestArchState, host_EvC_COUNTER),
    sizeof blocks_left);
   return blocks_left < 0;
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

Bool core_find_resident(Addr first_page, SizeT n_pages, UChar* is_resident)
{
   return !sr_isError(VG_(do_syscall)(__NR_mincore, first_page, n_pages * VKI_PAGE_SIZE,
                                      (Addr)is_resident, 0, 0, 0, 0, 0));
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

void core_prefer_huge_pages(void* start, SizeT size)
{
   Addr first = VG_ROUNDUP(start, HUGE_PAGE_SIZE),
        end = VG_ROUNDDN((Addr)start + size, HUGE_PAGE_SIZE);
   if (first < end)
      core_syscall(__NR_madvise, first, end - first, MADV_HUGEPAGE, 0);
}

void* core_map_dense(SizeT size)
{
   size = VG_ROUNDUP(size, HUGE_PAGE_SIZE);
   Addr start = VG_ROUNDUP(core_map_zeroed(size + HUGE_PAGE_SIZE), HUGE_PAGE_SIZE);
   core_prefer_huge_pages((void*)start, size);
   return (void*)start;
}

void* core_map_large(SizeT size)
{
   void* start = core_map_zeroed(size);
   core_prefer_huge_pages(start, size);
   return start;
}

void core_unmap(void* start, SizeT size)
{
   VG_(am_munmap_valgrind)((Addr)start, VG_PGROUNDUP(size));
}
