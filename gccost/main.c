// SPDX-License-Identifier: GPL-2.0-or-later
// gccost: what the garbage collector costs. Registers with Valgrind and wires the parts together.
#include "base/compatibility.h"
#include "base/core.h"
#include "base/limits.h"
#include "callgrind-compat/options.h"
#include "callgrind-compat/status.h"
#include "causes/causes.h"
#include "causes/evidence.h"
#include "causes/report.h"
#include "engine/cache/prefetch.h"
#include "engine/costs/kernel.h"
#include "engine/engine.h"
#include "engine/stacks/thread.h"
#include "engine/stacks/turns.h"
#include "engine/statistics.h"
#include "engine/translate/faults.h"
#include "engine/translate/instrument.h"
#include "ffi/allocator.h"
#include "ffi/errors.h"
#include "ffi/report.h"
#include "heap/roots.h"
#include "memory/report.h"
#include "options.h"
#include "output/counts.h"
#include "output/dumps.h"
#include "output/exec.h"
#include "output/gathering.h"
#include "output/keeper.h"
#include "output/monitor.h"
#include "output/process.h"
#include "output/records.h"
#include "output/requests.h"
#include "output/triggers.h"
#include "output/verbose.h"
#include "runtimes/cpython/module.h"
#include "runtimes/described/recognition.h"
#include "runtimes/described/rules.h"
#include "runtimes/ghc/module.h"
#include "runtimes/mlton/module.h"
#include "runtimes/ocaml/module.h"
#include "timeline/kernel_report.h"
#include "timeline/pauses.h"
#include "timeline/report.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_vkiscnums.h"

static const RuntimeModule* const modules[] = {&ocaml_module, &mlton_module, &ghc_module,
                                               &cpython_module, NULL};

// They are gathered, written and zeroed in this order. Sites come before pauses, to which they give
// the reasons for collections that are still under way, and before memory, which reports on their
// last walk. The audit comes after that, since its search for leaks reads pages that were not
// resident.
static const struct {
   const Analysis* analysis;
   const Bool* is_wanted; // NULL for always
} analyses[] = {
   {&sites_analysis, &options.alloc_sites}, {&evidence_analysis, NULL}, {&memory_analysis, NULL},
   {&audit_analysis, &options.ffi_audit},   {&pauses_analysis, NULL},   {&kernel_analysis, NULL},
};

static void on_exit(Int status)
{
   triggers_leave_open_functions();
   if (process_is_first())
      triggers_report_unmatched();
   dumps_write_last(ending_at_exit());
   if (VG_(clo_verbosity) > 1)
      verbose_print();
   if (VG_(clo_stats))
      statistics_print();
}

static void on_fork_in_child(ThreadId tid)
{
   core_close_stray_log();
   threads_keep_only(tid);
   results_forget(tid);
   process_after_fork();
   dumps_after_fork();
}

// The core would panic, and print the stack of every thread.
static void stop_at_thread_limit(void)
{
   VG_(fmsg)("the program needs more threads than --max-threads=%u; raise that\n", VG_N_THREADS);
   dumps_write_last((Ending){ENDING_THREAD_LIMIT, VG_N_THREADS});
   VG_(exit)(1);
}

static void before_syscall(ThreadId tid, UInt number, UWord* arguments, UInt n_arguments)
{
   if (number == __NR_exit)
      thread_will_exit(tid);
   if (number == __NR_clone && (arguments[0] & VKI_CLONE_THREAD) && limits_threads_are_exhausted())
      stop_at_thread_limit();
   ending_before_syscall(tid, number, arguments);
   process_before_syscall(number, arguments);
   keeper_before_syscall(number, arguments);
   exec_before_syscall(number, arguments);
   allocator_before_syscall(number, arguments);
   kernel_before_syscall(tid, number, arguments);
   turns_before_syscall(tid, number, arguments);
}

static void after_syscall(ThreadId tid, UInt number, UWord* arguments, UInt n_arguments,
                          SysRes result)
{
   if (!sr_isError(result)) {
      faults_after_syscall(number, arguments);
      prefetch_after_syscall(number, arguments);
   }
   kernel_after_syscall(tid);
   allocator_after_syscall(tid, number, arguments, result);
   exec_after_syscall(number);
   turns_wait(tid);
}

static void after_options(void)
{
   compatibility_check();
   core_close_stray_log();
   if (options.lists_ids) {
      records_print_ids();
      VG_(exit)(0);
   }
   Bool follows = options.follows_exec && !core_traces_children();
   process_init(options.lineage);
   destination_init(
      (DestinationOptions){options.out_file, options.template, options.list_file, follows});
   keeper_init((Int)options.keeper);
   exec_init(options.program_name, (Int)options.inherited_log);
   if (options.check_only)
      VG_(exit)(0);
   engine_init(options.cache_sim ? options.caches : NULL, options.only_ir);
   kernel_init(callgrind_options.systime ? callgrind_options.systime->nanoseconds : 0);
   counts_init();
   roots_init();
   dumps_init();
   status_init();
   triggers_init();
   monitor_init();
   recognition_init(modules);
   FOR_EACH (const GcFunctionOption, function, options.gc_functions)
      rules_add_gc_function(function->symbol, function->phase);
   for (UInt i = 0; i < COUNT_OF(analyses); i++)
      if (analyses[i].analysis->init && (!analyses[i].is_wanted || *analyses[i].is_wanted))
         analyses[i].analysis->init();
   causes_observe_reasons(pauses_explain);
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
   VG_(needs_sanity_checks)(stack_is_sound, stack_is_sound);
   VG_(needs_print_stats)(statistics_print);
   engine_set_defaults();
   for (UInt i = 0; i < COUNT_OF(analyses); i++)
      analyses_add(analyses[i].analysis);
   errors_register(modules);
   options_register();
}

VG_DETERMINE_INTERFACE_VERSION(before_options)
