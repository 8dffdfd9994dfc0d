// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/calls.h"

#include "engine/thread.h"
#include "runtimes/ocaml/heap_map.h"

#include "pub_tool_threadstate.h"

ThreadCalls *running_calls, *ocaml_calling_threads, *ocaml_calling_threads_end;
Call* running_call;
UWord in_stub_mask;
ULong ocaml_minors_done;

static void select_innermost(void)
{
   running_call = &running_calls->calls[running_calls->n_calls - 1];
   in_stub_mask = running_call->id.stub ? HEAP_PAGES - 1 : 0;
}

Call* ocaml_call_begin(const Function* stub)
{
   static UInt last_number;
   ThreadCalls* thread = running_calls;
   if (UNLIKELY(thread->n_calls == thread->capacity)) {
      thread->capacity = 2 * thread->capacity + 4;
      thread->calls = VG_(realloc)("gccost.calls", thread->calls, thread->capacity * sizeof(Call));
   }
   Call* call = &thread->calls[thread->n_calls++];
   call->id = (StubCall){stub, ++last_number};
   call->began = counters_clock();
   call->minors_before = ocaml_minors_done;
   call->young_ptr = call->bytes_in = call->bytes_out = call->allocation_depth = call->n_suspects =
      0;
   call->first_pending = call->first_unoffered =
      thread->pending ? (UInt)VG_(sizeXA)(thread->pending) : 0;
   select_innermost();
   return call;
}

void ocaml_call_end(void)
{
   running_calls->n_calls--;
   select_innermost();
}

static void on_thread(ThreadId tid)
{
   running_calls = &ocaml_calling_threads[tid];
   ocaml_calling_threads_end = VG_MAX(ocaml_calling_threads_end, running_calls + 1);
   if (running_calls->n_calls == 0)
      ocaml_call_begin(NULL);
   select_innermost();
}

void ocaml_calls_init(void)
{
   ocaml_calling_threads = VG_(calloc)("gccost.calls", VG_N_THREADS, sizeof(ThreadCalls));
   on_thread(thread_running());
   threads_observe(on_thread);
}
