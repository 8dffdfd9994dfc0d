// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/ocaml/stubs/calls.h"

#include "engine/stacks/thread.h"

#include "pub_tool_threadstate.h"

ThreadCalls *running_calls, *ocaml_calling_threads, *ocaml_calling_threads_end;
Call* running_call;
UWord in_stub_mask;
ULong ocaml_minors_done;
UInt ocaml_last_call_number;

void ocaml_calls_grow(void)
{
   ThreadCalls* thread = running_calls;
   thread->capacity = 2 * thread->capacity + 4;
   thread->calls = VG_(realloc)("gccost.calls", thread->calls, thread->capacity * sizeof(Call));
}

static void on_thread(ThreadId tid)
{
   running_calls = &ocaml_calling_threads[tid];
   ocaml_calling_threads_end = VG_MAX(ocaml_calling_threads_end, running_calls + 1);
   if (running_calls->n_calls == 0)
      ocaml_call_begin(NULL);
   ocaml_call_select(&running_calls->calls[running_calls->n_calls - 1]);
}

void ocaml_calls_init(void)
{
   ocaml_calling_threads = VG_(calloc)("gccost.calls", VG_N_THREADS, sizeof(ThreadCalls));
   on_thread(thread_running());
   threads_observe(on_thread);
}
