// SPDX-License-Identifier: GPL-2.0-or-later
// gccost: what the garbage collector costs. Registers with Valgrind and wires the parts together.
#include "base/compatibility.h"
#include "base/core.h"
#include "callgrind-compat/options.h"
#include "callgrind-compat/status.h"
#include "engine/costs/kernel.h"
#include "engine/engine.h"
#include "engine/stacks/thread.h"
#include "engine/translate/instrument.h"
#include "options.h"
#include "output/counts.h"
#include "output/destination.h"
#include "output/dumps.h"
#include "output/requests.h"
#include "output/results.h"
#include "output/triggers.h"
#include "runtimes/described/rules.h"
#include "timeline/pauses.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

static void on_exit(Int status)
{
   triggers_leave_open_functions();
   if (destination_is_first_process())
      triggers_report_unmatched();
   dumps_write_last(False);
}

static void on_fork_in_child(ThreadId tid)
{
   threads_keep_only(tid);
   results_forget(tid);
   destination_after_fork();
   dumps_after_fork();
}

// A search of PATH tries many files that cannot be run.
static Bool is_executable(Addr path)
{
   struct vg_stat status;
   return !sr_isError(VG_(stat)((const HChar*)path, &status)) && VKI_S_ISREG(status.mode) &&
          (status.mode & (VKI_S_IXUSR | VKI_S_IXGRP | VKI_S_IXOTH));
}

// A successful exec never reaches on_exit. After a failed one, the profile is simply written again.
static void before_syscall(ThreadId tid, UInt number, UWord* arguments, UInt n_arguments)
{
   if (number == __NR_exit)
      thread_will_exit(tid);
   if (number == __NR_execveat || (number == __NR_execve && is_executable(arguments[0]))) {
      dumps_write_last(True);
      destination_before_exec();
   }
   kernel_before_syscall(tid, number, arguments);
}

static void after_syscall(ThreadId tid, UInt number, UWord* arguments, UInt n_arguments,
                          SysRes result)
{
   kernel_after_syscall(tid);
}

static void after_options(void)
{
   compatibility_check();
   destination_init(options.out_file, options.lineage);
   if (options.check_only)
      VG_(exit)(0);
   engine_init(options.cache_sim ? options.caches : NULL);
   kernel_init(callgrind_options.systime ? callgrind_options.systime->nanoseconds : 0);
   counts_init();
   pauses_init();
   dumps_init(options.list_file);
   status_init();
   triggers_init(); // before the runtime, so that its hooks are outermost
   runtime_init();
   FOR_EACH (const GcFunctionOption, function, options.gc_functions)
      rules_add_gc_function(function->symbol, function->phase);
   if (options.alloc_sites)
      causes_init();
   if (options.ffi_audit)
      audit_init();
   VG_(atfork)(NULL, NULL, on_fork_in_child);
}

static void before_options(void)
{
   VG_(details_name)("gccost");
   VG_(details_version)(PACKAGE_VERSION);
   VG_(details_description)("a profiler of garbage collection");
   VG_(details_copyright_author)("Copyright (C) 2026, and GNU GPL'd, by the gccost maintainers.");
   VG_(details_bug_reports_to)("the gccost maintainers");
   VG_(details_avg_translation_sizeB)(400);
   VG_(basic_tool_funcs)(after_options, instrument_block, on_exit);
   VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
   VG_(needs_client_requests)(requests_handle);
   engine_set_defaults();
   errors_register();
   options_register();
}

VG_DETERMINE_INTERFACE_VERSION(before_options)
