// SPDX-License-Identifier: GPL-2.0-or-later
// Each thread's open calls of stubs, and the callbacks that interrupt them.
#ifndef GCCOST_OCAML_CALLS_H
#define GCCOST_OCAML_CALLS_H

#include "engine/costs/counters.h"
#include "runtimes/ocaml/heap/heap_map.h"
#include "runtimes/stub_events.h"

enum { CALL_ARGUMENTS = 6, CALL_SUSPECTS = 32 };

typedef struct {
   StubCall id; // has no stub for a callback
   ULong began; // by counters_clock
   UWord arguments[CALL_ARGUMENTS];
   Addr young_ptr;            // as native code passed it, or 0
   ULong minors_before;       // ocaml_minors_done as it began
   ULong bytes_in, bytes_out; // written to and read from OCaml's heap

   // For carriers.c.
   UInt first_pending, first_unoffered, allocation_depth;
   Declaration declaration;
   ULong declared_bytes;

   // For stale.c.
   UInt n_suspects;
   Addr sp;
   UWord result; // of the runtime's last allocation
   Addr young_ptr_at_result;
   Range suspects[CALL_SUSPECTS]; // young blocks that the stub pointed to during a collection
} Call;

typedef struct {
   Call* calls; // calls[0] stands for none
   UInt n_calls, capacity;
   struct Pending* pending; // for carriers.c
   UInt n_pending, pending_capacity;
   Bool has_released_runtime;
} ThreadCalls;

// The running thread's, and its innermost call.
extern ThreadCalls* running_calls;
extern Call* running_call;

// Masks a page number while a stub is the innermost call, and is otherwise 0. For generated code.
extern UWord in_stub_mask;

extern ULong ocaml_minors_done;
extern UInt ocaml_last_call_number;

void ocaml_calls_init(void);

void ocaml_calls_grow(void);

ALWAYS_INLINE void ocaml_call_select(Call* call)
{
   in_stub_mask = call->id.stub ? HEAP_PAGES - 1 : 0;
   running_call = call;
}

ALWAYS_INLINE Call* ocaml_call_begin(const Function* stub)
{
   ThreadCalls* thread = running_calls;
   if (UNLIKELY(thread->n_calls == thread->capacity))
      ocaml_calls_grow();
   Call* call = &thread->calls[thread->n_calls++];
   call->began = counters_clock();
   call->minors_before = ocaml_minors_done;
   call->young_ptr = call->bytes_in = call->bytes_out = call->allocation_depth = call->n_suspects =
      0;
   call->first_pending = call->first_unoffered = thread->n_pending;
   call->id = (StubCall){stub, ++ocaml_last_call_number};
   ocaml_call_select(call);
   return call;
}

ALWAYS_INLINE void ocaml_call_end(void)
{
   running_calls->n_calls--;
   ocaml_call_select(running_call - 1);
}

#define FOR_EACH_CALLING_THREAD(thread)                                                            \
   for (ThreadCalls* thread = ocaml_calling_threads; thread < ocaml_calling_threads_end; thread++)

extern ThreadCalls *ocaml_calling_threads, *ocaml_calling_threads_end;

#endif
