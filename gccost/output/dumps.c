// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/dumps.h"

#include "base/core.h"
#include "callgrind-compat/options.h"
#include "callgrind-compat/status.h"
#include "callgrind-compat/writer.h"
#include "engine/costs/partition.h"
#include "output/gathering.h"
#include "output/keeper.h"
#include "output/process.h"
#include "output/records.h"
#include "output/summary.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"

// What the summary needs of several files.
typedef struct {
   UInt n_files;
   Cost total, roles[N_ROLES];
   ULong collections[N_COLLECTIONS];
} Sum;

static Int pid;
static UInt n_dumps;
static Sum earlier_dumps;

void dumps_init(void)
{
   pid = VG_(getpid)();
   callgrind_options.dump_line |= !callgrind_options.dump_instr;
   if (callgrind_options.separate_threads)
      partition_turn_on();
}

void dumps_after_fork(void)
{
   pid = VG_(getpid)();
   n_dumps = 0;
   earlier_dumps = (Sum){0};
   status_zero(ALL_THREADS);
}

UInt dumps_written(void)
{
   return n_dumps;
}

static FileId file_of(const Results* results, const Dump* dump)
{
   return (FileId){pid, process.execs, results->ending.kind == ENDING_TRACED_EXEC,
                   dump->is_last ? 0 : dump->number, dump->thread};
}

static Bool write_file(const Results* results, const Dump* dump)
{
   Stream* out = keeper_open(file_of(results, dump));
   CallgrindFile file = {
      results->costs,
      columns_for(results->knows_collector, results->has_caused_cost && !dump->is_shared),
      dump->number, dump->thread, dump->trigger};
   callgrind_write_start(out);
   records_write_format(out);
   records_write_process(out, results->ending);
   callgrind_write_costs(out, &file);
   records_write(out, results, dump);
   callgrind_write_end(out, &file);
   UWord error = keeper_close(out, file_of(results, dump));
   if (error) {
      HChar* path = text_make_printable(destination_path(file_of(results, dump)));
      VG_(umsg)("Error: cannot write the profile to %s: %s\n", path, core_error_text(error));
      VG_(free)(path);
   }
   return !error;
}

// Whether the thread has costs of its own. Without a partition, thread 0 stands for all.
static Bool is_among(ThreadId tid, ThreadId wanted)
{
   if (!partition_is_on)
      return tid == VG_INVALID_THREADID;
   return partition_has_thread(tid) && (wanted == ALL_THREADS || wanted == tid);
}

// Adds the threads' costs to the sum, and writes them unless `dump` is NULL.
static Bool take_dump(Results* results, ThreadId wanted, Dump* dump, Sum* sum)
{
   Bool is_written = True;
   for (Collection kind = 0; kind < N_COLLECTIONS; kind++)
      sum->collections[kind] += results->collections[kind];
   for (ThreadId tid = 0; tid < VG_N_THREADS && is_written; tid++) {
      if (!is_among(tid, wanted))
         continue;
      results_take_costs(results, tid, callgrind_options.dump_instr);
      sum->n_files++;
      cost_add(&sum->total, &results->costs->total);
      for (Role role = 0; role < N_ROLES; role++)
         cost_add(&sum->roles[role], &results->costs->roles[role]);
      if (dump) {
         dump->thread = tid;
         dump->is_shared = partition_has_several_threads();
         is_written = write_file(results, dump);
         dump->holds_process = False;
      }
   }
   return is_written;
}

void dumps_zero(ThreadId thread)
{
   thread = partition_is_on ? thread : ALL_THREADS;
   results_zero(thread);
   status_zero(thread);
}

void dumps_write(const HChar* trigger, ThreadId thread)
{
   if (VG_(getpid)() != pid)
      return; // a forked child is dropping its parent's other threads
   process_become_worker();
   Results results;
   results_gather(&results, OCCASION_DUMP);
   Sum sum = earlier_dumps;
   Dump dump = {n_dumps + 1, False, trigger, .holds_process = True};
   if (take_dump(&results, thread, &dump, &sum)) {
      n_dumps++;
      earlier_dumps = sum;
      dumps_zero(thread);
   }
   results_release(&results);
}

static void print_summary(Results results, const Sum* sum, Bool is_of_dumps, const HChar* path)
{
   if (!results.costs)
      return;
   results.costs->total = sum->total;
   VG_(memcpy)(results.costs->roles, sum->roles, sizeof sum->roles);
   VG_(memcpy)(results.collections, sum->collections, sizeof sum->collections);
   summary_print(&results, is_of_dumps, path, sum->n_files);
}

void dumps_write_last(Ending ending)
{
   Bool is_exec = ending_is_exec(ending);
   // A helper is not worth a trace, or a summary. `gccost run` wants no file of it either, nor of a
   // mere wrapper, such as `env` or a shell.
   Bool is_of_interest = !(is_exec && process_may_be_helper());
   Bool is_wrapper =
      ending.kind == ENDING_TRACED_EXEC && process_is_first() && !runtime_found() && n_dumps == 0;
   if (destination_has_list() &&
       (!is_of_interest || (is_wrapper && destination_follows_first_process())))
      return;
   if (is_of_interest)
      process_become_worker();
   Results results;
   results_gather(&results, is_of_interest ? OCCASION_END : OCCASION_GLANCE);
   results.ending = ending;
   Sum sum = earlier_dumps;
   Dump dump = {n_dumps + 1, True, is_exec ? "exec" : "Program termination", .holds_process = True};
   Bool is_written = take_dump(&results, ALL_THREADS, &dump, &sum);
   HChar* path = destination_path(file_of(&results, &dump));
   if (VG_(clo_verbosity) > 0 && is_of_interest)
      print_summary(results, &sum, n_dumps > 0, is_written ? path : NULL);
   VG_(free)(path);
   results_release(&results);
}

void dumps_print_summary(void)
{
   Results results;
   results_gather(&results, OCCASION_GLANCE);
   Sum sum = {0};
   take_dump(&results, ALL_THREADS, NULL, &sum);
   print_summary(results, &sum, False, NULL);
   results_release(&results);
}
