// SPDX-License-Identifier: GPL-2.0-or-later
// Where the runtime keeps what the heap analyses read. All that differs between versions is here.
#ifndef GCCOST_OCAML_VERSIONS_H
#define GCCOST_OCAML_VERSIONS_H

#include "base/guest.h"
#include "engine/symbols/binary.h"

#include "libvex_ir.h"

enum { STATE_YOUNG_PTR = 8 };

typedef struct {
   const Binary* runtime;
   Bool is_5, is_native;
   UInt young_start, young_end; // offsets in the domain state
   UInt chunk_size;             // OCaml 4: how far before a chunk of the major heap its size is
   Bool has_frame_tables;       // in a known format
} Layout;

extern Layout ocaml_layout;

// Returns NULL, or why the layout is not known.
const HChar* ocaml_layout_init(const Binary* runtime, const HChar* version);

// The address of one of the runtime's variables, or 0. It is slow, so keep the result.
Addr ocaml_variable(const HChar* name);

// A thread's domain state, or 0 if it has none.
Addr ocaml_state_of(ThreadId tid);
IRExpr* ocaml_emit_state(IRSB* block);

Range ocaml_minor_heap(Addr state);

// These are OCaml 4's. OCaml 5 passes the same through its functions.
UWord ocaml4_heap_words(Addr state);
Addr ocaml4_saved_registers(Addr state);

// The running thread's stack in the bytecode interpreter; for OCaml 5, its innermost fiber's key.
Range ocaml4_bytecode_stack(Addr state);
UWord ocaml5_running_fiber(Addr state);

#endif
