// SPDX-License-Identifier: GPL-2.0-or-later
// Each thread's open calls of stubs. They nest when a stub calls back into managed code, which
// calls another stub. A callback may be opened too, as a call with no stub.
#ifndef GCCOST_STUB_CALLS_H
#define GCCOST_STUB_CALLS_H

#include "arch/registers.h"
#include "engine/costs/counters.h"
#include "engine/symbols/function.h"

// One call of a stub. Numbers rise with time, over all threads.
typedef struct {
   const Function* stub;
   UInt number;
} StubCall;

// A runtime with more to keep for each call makes this the first member of a struct of its own.
typedef struct {
   StubCall id;
   ULong began; // by counters_clock
   // These two are set only for a stub.
   Addr sp;
   UWord arguments[N_ARGUMENT_REGISTERS];
} OpenCall;

// The call at `bottom` stands for none, and never ends.
typedef struct {
   OpenCall *bottom, *top, *last_slot;
} CallStack;

typedef struct {
   CallStack* running;  // the running thread's
   OpenCall* innermost; // its top
   UWord mask;          // for generated code: `mask_in_stub` if that is a stub's call, and else 0
   UWord mask_in_stub;
   SizeT call_size;
   UInt last_number;
   CallStack *threads, *threads_end; // by thread, up to the highest that has run
} StubCalls;

extern StubCalls stub_calls;

void stub_calls_init(SizeT call_size, UWord mask_in_stub);

// Has no stub outside one, or before any runtime has stubs.
ALWAYS_INLINE StubCall stub_call_current(void)
{
   return stub_calls.innermost->id;
}

// The call that is `distance` further in, or out if that is negative.
ALWAYS_INLINE OpenCall* stub_call_beyond(const OpenCall* call, Word distance)
{
   return (OpenCall*)((Addr)call + distance * stub_calls.call_size);
}

ALWAYS_INLINE void stub_calls_select(OpenCall* call)
{
   stub_calls.running->top = stub_calls.innermost = call;
   stub_calls.mask = call->id.stub ? stub_calls.mask_in_stub : 0;
}

void stub_calls_grow(void);

// `stub` is NULL for a callback. The runtime's own members are left as they were.
ALWAYS_INLINE OpenCall* stub_call_begin(const Function* stub, const Registers* registers)
{
   if (UNLIKELY(stub_calls.innermost == stub_calls.running->last_slot))
      stub_calls_grow();
   OpenCall* call = stub_call_beyond(stub_calls.innermost, 1);
   call->id = (StubCall){stub, ++stub_calls.last_number};
   call->began = counters_clock();
   if (stub) {
      call->sp = guest_stack_pointer(registers);
#pragma GCC unroll 8
      for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++)
         call->arguments[i] = guest_argument(registers, i);
   }
   stub_calls_select(call);
   return call;
}

ALWAYS_INLINE void stub_call_end(void)
{
   tl_assert(stub_calls.innermost != stub_calls.running->bottom);
   stub_calls_select(stub_call_beyond(stub_calls.innermost, -1));
}

// Over all threads, callbacks included.
#define FOR_EACH_OPEN_CALL(call)                                                                   \
   for (const CallStack* call##s = stub_calls.threads; call##s != stub_calls.threads_end;          \
        call##s++)                                                                                 \
      for (OpenCall* call = call##s->top; call != call##s->bottom;                                 \
           call = stub_call_beyond(call, -1))

#endif
