// SPDX-License-Identifier: GPL-2.0-or-later
// What is kept for each open call of an OCaml stub (runtimes/stub_calls.h).
#ifndef GCCOST_OCAML_CALLS_H
#define GCCOST_OCAML_CALLS_H

#include "engine/stacks/edge.h"
#include "engine/stacks/thread.h"
#include "runtimes/ocaml/stubs/provenance.h"
#include "runtimes/stub_events.h"

// Of the runtime lock. It is unknown in OCaml code, and in a thread that no stub has made and C
// has not registered.
typedef enum __attribute__((packed)) { LOCK_UNKNOWN, LOCK_HELD, LOCK_RELEASED } Lock;

// What a rule has left to judge when the call next may collect, or ends (runtime_calls.h).
enum {
   DUE_UNFILLED = 1 << 0,
   DUE_PADDING = 1 << 1,
   DUE_ROOT = 1 << 2,
   DUE_FIELD = 1 << 3,
   DUE_COPY = 1 << 4,
   // These last to the end of the call.
   DUE_UNWATCHING = 1 << 5,
   DUE_STACK_ROOT = 1 << 6,
   DUE_DANGLING = 1 << 7,
   DUE_TO_THE_END = DUE_UNWATCHING | DUE_STACK_ROOT | DUE_DANGLING,
};

typedef struct {
   OpenCall open;
   Addr young_ptr;            // as native code passed it, or 0
   ULong minors_before;       // ocaml_minors_done as it began
   ULong bytes_in, bytes_out; // written to and read from OCaml's heap

   Provenance epoch;     // 0 if the rules do not apply, as in a callback
   const Edge* may_move; // the call that began this epoch, or NULL in the first
   Addr fresh_end;       // young blocks below this were made by that call
   UInt runtime_depth;   // open calls of the runtime, whose work is not the stub's
   Lock lock;
   UChar due;
   Bool is_noalloc;
   Bool is_unregistered; // outside any call, in a thread that a stub has made

   // For carriers.c.
   UInt first_pending, first_unoffered, allocation_depth;
   Declaration declaration;
   ULong declared_bytes;

   // For runtime_calls.c: as the open call of the runtime found them.
   struct {
      Provenance epoch, callee_saved[N_CALLEE_SAVED_REGISTERS];
      Addr young_ptr;
      ULong minors;
   } outside;

   // Each of these counts only while it is due.
   struct {
      Range fields;
      ULong unwritten[4]; // a bit for each
      const Edge* allocation;
   } unfilled;
   struct {
      Addr address;
      const struct Place* place;
   } padded, assigned_root, bad_field, stack_root;
   struct {
      Range fields;
      const struct Place* place;
   } copied;
} Call;

typedef struct {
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

// Whether the running code is a stub's, or works for one, and must keep the rules.
ALWAYS_INLINE Bool call_is_checked(const Call* call)
{
   return call->epoch && call->runtime_depth == 0 && counters.role == ROLE_FOREIGN;
}

// The running call's lowest young block, with its header.
Addr ocaml_call_young_ptr(void);

// As stub_call_begin.
ALWAYS_INLINE Call* ocaml_call_begin(const Function* stub, const Registers* registers)
{
   Call* call = (Call*)stub_call_begin(stub, registers);
   call->minors_before = ocaml_minors_done;
   call->young_ptr = call->bytes_in = call->bytes_out = call->allocation_depth = 0;
   call->epoch = call->fresh_end = call->runtime_depth = call->due = 0;
   call->may_move = NULL;
   call->lock = LOCK_UNKNOWN;
   call->is_noalloc = False;
   call->first_pending = call->first_unoffered = calling_thread()->n_pending;
   return call;
}

#endif
