// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/stub_calls.h"

#include "base/per_thread.h"
#include "engine/stacks/thread.h"

static OpenCall no_call;
StubCalls stub_calls = {.innermost = &no_call};

void stub_calls_grow(void)
{
   CallStack* calls = stub_calls.running;
   Word depth = (Word)(((Addr)calls->top - (Addr)calls->bottom) / stub_calls.call_size);
   Word capacity = 2 * depth + 4;
   calls->bottom = VG_(realloc)("gccost.calls", calls->bottom, capacity * stub_calls.call_size);
   calls->last_slot = stub_call_beyond(calls->bottom, capacity - 1);
   stub_calls.innermost = calls->top = stub_call_beyond(calls->bottom, depth);
}

static void on_thread(ThreadId tid)
{
   CallStack* calls = stub_calls.running = &stub_calls.threads[tid];
   stub_calls.threads_end = VG_MAX(stub_calls.threads_end, calls + 1);
   if (!calls->bottom) {
      stub_calls_grow();
      VG_(memset)(calls->bottom, 0, stub_calls.call_size);
      *calls->bottom = (OpenCall){{NULL, ++stub_calls.last_number}, counters_clock()};
   }
   stub_calls_select(calls->top);
}

void stub_calls_init(SizeT call_size, UWord mask_in_stub)
{
   tl_assert(!stub_calls.threads && call_size >= sizeof(OpenCall));
   stub_calls.call_size = call_size;
   stub_calls.mask_in_stub = mask_in_stub;
   stub_calls.threads_end = stub_calls.threads = NEW_PER_THREAD(CallStack);
   on_thread(thread_running());
   threads_observe(on_thread);
}
