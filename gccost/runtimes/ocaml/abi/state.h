// SPDX-License-Identifier: GPL-2.0-or-later
// Finds each thread's Caml_state. OCaml 4 has one, behind a variable. OCaml 5 has a thread-local
// pointer, caml_state.
#ifndef GCCOST_OCAML_STATE_H
#define GCCOST_OCAML_STATE_H

#include "base/support.h"

#include "libvex_ir.h"

// For a version with a row, whose hooks are all there.
void ocaml_state_init(void);

// 0 if the thread has none.
Addr ocaml_state_of(ThreadId tid);

// The running thread's. Ask ocaml_state_of for it after each switch of threads.
IRExpr* ocaml_emit_state(IRSB* block);

#endif
