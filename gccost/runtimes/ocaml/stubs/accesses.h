// SPDX-License-Identifier: GPL-2.0-or-later
// Watches what stubs do with OCaml's heap. It counts the bytes that they copy, and tells the rules.
#ifndef GCCOST_OCAML_ACCESSES_H
#define GCCOST_OCAML_ACCESSES_H

#include "runtimes/ocaml/stubs/calls.h"
#include "runtimes/ocaml/stubs/static_data.h"

// libc's vector code, as in strlen or memcpy, reads up to this far outside its buffers.
enum { OVER_READ = 128 };

typedef enum __attribute__((packed)) {
   BY_STUB,    // or by C code that it calls
   BY_KERNEL,  // in a system call of theirs; only its start is known to be in the heap
   BY_BARRIER, // caml_modify or caml_initialize
   BY_RUNTIME, // such as the memcpy within caml_copy_string
} Accessor;

// A load or a store in the heap or in static data, during a call of a stub.
typedef struct {
   Addr address;
   SizeT size;
   Provenance provenance;
   UWord stored;
   Provenance stored_provenance;
   const Instruction* instruction; // NULL unless the accessor is C code
   Region region;
   Accessor accessor;
   Bool is_write;
   Bool knows_stored; // it is a store of a whole word, by the barrier or by the user's own code
   Bool reads_first;  // as caml_modify does
} HeapAccess;

// How far it may be from its object.
static inline SizeT access_slack(const HeapAccess* access)
{
   return !access->is_write && access->instruction && access->size >= 16 ? OVER_READ : 0;
}

// The block that a pointer which is still good was derived from. It is empty if that is unknown.
typedef struct {
   Range fields;
   UInt tag;
} KnownBlock;

KnownBlock ocaml_block_from(Provenance provenance);

// Whether it stores a word that the collector will take for a value.
Bool ocaml_stores_field(const HeapAccess* access);

void ocaml_accesses_init(void);

// These are told of accesses that a stub may not make: without the lock, through a pointer that is
// stale, or in the free part of the minor heap. The same goes for the pointer that is stored.
void ocaml_observe_doubtful_accesses(void (*observer)(const HeapAccess* access));

// These are told of all other writes.
void ocaml_observe_writes(void (*observer)(const HeapAccess* access));

// A stub writes to the runtime's own variables, where they have WATCH_RUNTIME (stub_watch.h).
void ocaml_observe_state_writes(void (*observer)(Addr address, const Instruction* instruction));

#endif
