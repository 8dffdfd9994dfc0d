// SPDX-License-Identifier: GPL-2.0-or-later
// Watches what stubs do with OCaml's heap. It counts the bytes that they copy, and tells the rules.
#ifndef GCCOST_OCAML_ACCESSES_H
#define GCCOST_OCAML_ACCESSES_H

#include "engine/stacks/edge.h"

// libc's vector code, as in strlen or memcpy, reads up to this far outside its buffers.
enum { OVER_READ = 128 };

// A load or a store in the heap, by C code other than the runtime's, during a call of a stub.
typedef struct {
   Addr address;
   SizeT size;
   SizeT slack;  // OVER_READ for a vector load, which may be that far from its object; else 0
   UWord stored; // by a store of one word in the user's own code; else 0
   const Instruction* instruction;
   Bool is_write;
   Bool is_for_runtime; // such as the memcpy within caml_copy_string
} HeapAccess;

void ocaml_accesses_init(void);

void ocaml_observe_accesses(void (*observer)(const HeapAccess* access));

// A stub has given the kernel a buffer that starts in the heap. `is_write` is what the kernel does.
void ocaml_observe_system_calls(void (*observer)(Addr buffer, Bool is_write));

// A stub is returning, and is still the running call. The result may be an unboxed number.
void ocaml_observe_results(void (*observer)(const Edge* edge, UWord result));
void ocaml_accesses_note_result(const Edge* edge, const Registers* registers);

#endif
