// SPDX-License-Identifier: GPL-2.0-or-later
// Where the bytecode interpreter's own stacks are. It keeps its values there, and not in its frame.
#ifndef GCCOST_OCAML_BYTECODE_STACKS_H
#define GCCOST_OCAML_BYTECODE_STACKS_H

#include "arch/registers.h"
#include "engine/costs/role.h"

void ocaml_bytecode_stacks_init(void);

// The interpreter publishes its stack pointer and its registers before it calls a primitive or the
// collector, but not for caml_modify or caml_alloc_shr.
static inline Bool ocaml_is_interpreters_helper(Role role)
{
   return role == ROLE_BARRIER || role == ROLE_ALLOC;
}

// The thread was stopped while its interpreter had not published its stack pointer. That is then in
// a register, unless one of the functions that it has called has saved it in `callees_frames`.
void ocaml_note_stopped_interpreter(ThreadId tid, const Registers* registers, Range callees_frames);
void ocaml_forget_stopped_interpreters(void);

// The part in use, for the thread that has the domain. On OCaml 5, that of its innermost fiber.
Range ocaml_running_bytecode_stack(Addr state);

// A thread's stack while another thread has the runtime. At other times it is all zeros.
typedef struct {
   Range contents; // OCaml 4
   UWord fiber;    // OCaml 5: the innermost
} ParkedStack;

ParkedStack ocaml_parked_stack(ThreadId tid);

#endif
