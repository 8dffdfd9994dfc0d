// SPDX-License-Identifier: GPL-2.0-or-later
// What is kept for each open call of an OCaml stub (runtimes/stub_calls.h), and whether the thread
// holds the runtime lock.
#ifndef GCCOST_OCAML_CALLS_H
#define GCCOST_OCAML_CALLS_H

#include "engine/stacks/thread.h"
#include "runtimes/stub_events.h"

enum { CALL_SUSPECTS = 32 };

typedef struct {
   OpenCall open;
   Addr young_ptr;            // as native code passed it, or 0
   ULong minors_before;       // ocaml_minors_done as it began
   ULong bytes_in, bytes_out; // written to and read from OCaml's heap

   // For carriers.c.
   UInt first_pending, first_unoffered, allocation_depth;
   Declaration declaration;
   ULong declared_bytes;

   // For stale_addresses.c.
   UInt n_suspects;
   UWord result; // of the runtime's last allocation
   Addr young_ptr_at_result;
   Range suspects[CALL_SUSPECTS]; // young blocks that the stub pointed to during a collection
} Call;

typedef struct {
   Bool has_released_runtime;
   struct Pending* pending; // for carriers.c
   UInt n_pending, pending_capacity;
} CallingThread;

extern CallingThread* ocaml_calling_threads; // by thread
extern ULong ocaml_minors_done;

void ocaml_calls_init(void);

ALWAYS_INLINE CallingThread* calling_thread(void)
{
   return &ocaml_calling_threads[thread_running()];
}

// The running thread's innermost call, which has no stub in a callback or outside any.
ALWAYS_INLINE Call* running_call(void)
{
   return (Call*)stub_calls.innermost;
}

// As stub_call_begin.
ALWAYS_INLINE Call* ocaml_call_begin(const Function* stub, const Registers* registers)
{
   Call* call = (Call*)stub_call_begin(stub, registers);
   call->minors_before = ocaml_minors_done;
   call->young_ptr = call->bytes_in = call->bytes_out = call->allocation_depth = call->n_suspects =
      0;
   call->first_pending = call->first_unoffered = calling_thread()->n_pending;
   return call;
}

#endif
