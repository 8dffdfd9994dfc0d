// SPDX-License-Identifier: GPL-2.0-or-later
// Control passes between a stub and the runtime. This begins each epoch (provenance.h), gives the
// registers their provenance, and tells the rules.
#ifndef GCCOST_OCAML_RUNTIME_CALLS_H
#define GCCOST_OCAML_RUNTIME_CALLS_H

#include "arch/shadow_registers.h"
#include "runtimes/ocaml/abi/api.h"
#include "runtimes/ocaml/stubs/calls.h"

typedef struct {
   const Edge* edge;
   const ApiFunction* api;
   const Registers* registers;
} RuntimeCall;

ALWAYS_INLINE Provenance argument_provenance(const RuntimeCall* call, UInt index)
{
   return guest_argument(shadows_of(call->registers), index);
}

void ocaml_runtime_calls_init(void);

// The rules apply to the call that has just begun. `registers` are a hook's.
ALWAYS_INLINE void ocaml_check_call(Call* call, const Registers* registers)
{
   Provenance epoch = call->epoch = epoch_begin();
   call->lock = LOCK_HELD;
#pragma GCC unroll 8
   for (UInt i = 0; i < N_ARGUMENT_REGISTERS; i++)
      shadows_set_argument(shadows_of(registers), i,
                           provenance_of_value(guest_argument(registers, i), epoch));
}

// The running stub has returned, or raised if `registers` is NULL.
void ocaml_check_call_end(const Edge* edge, const Registers* registers);

// The user's C code calls a function that has any of these flags. It is in a stub, or else in a
// thread that C has registered, where the call has no epoch.
void ocaml_observe_runtime_calls(UInt flags, void (*observer)(const RuntimeCall* call));

// Such a function has returned to a stub.
void ocaml_observe_runtime_returns(UInt flags, void (*observer)(const RuntimeCall* call));

// A registered local root holds a pointer that is stale, and a collection may now read it.
void ocaml_observe_stale_roots(void (*observer)(UWord word, Provenance provenance));

// Something is `due` (calls.h), and the collector may be about to run. `returned` is the stub's own
// call if that has ended, with `result` unless it raised.
void ocaml_observe_due(UInt due, void (*observer)(const Edge* returned, UWord result));

// A stub is returning, and is still the running call. The result may be an unboxed number. This is
// left out for an integer or a good value, if the stub holds the lock.
void ocaml_observe_results(void (*observer)(const Edge* edge, UWord result, Provenance provenance));

#endif
