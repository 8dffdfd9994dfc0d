// SPDX-License-Identifier: GPL-2.0-or-later
// The versions of OCaml whose heaps can be read, and where each keeps what the analyses need.
//
// A row (rows.c) holds the offsets, formats and names that differ within a major version, or would
// be easy to get wrong. Where OCaml 4 and 5 work differently, the code asks `is_5`. Other versions
// have only what their description gives (*.runtime): roles and counts.
#ifndef GCCOST_OCAML_VERSIONS_H
#define GCCOST_OCAML_VERSIONS_H

#include "arch/registers.h"
#include "base/guest.h"
#include "engine/symbols/binary.h"

#define NAMES(...) ((const HChar* const[]){__VA_ARGS__, NULL})

// Whether the name fits any of the NAMES, in which * stands for anything.
Bool ocaml_name_matches(const HChar* name, const HChar* const* patterns);

// Offsets in caml_domain_state. The Nth DOMAIN_STATE of caml/domain_state.tbl, from 0, is at 8 * N.
typedef struct {
   UShort young_start, young_end; // OCaml 4 calls these young_alloc_start and young_alloc_end
   UShort local_roots;
   UShort current_stack;         // OCaml 5: the running fiber
   UShort stack_high, extern_sp; // OCaml 4: the bytecode interpreter's stack
   UShort gc_regs;               // where caml_call_gc has saved the registers
   UShort stat_heap_wsz;         // OCaml 4: the words of the major heap
} StateOffsets;

typedef struct {
   const HChar* label;
   Bool is_5;
   StateOffsets state;
   UShort chunk_size; // OCaml 4: from heap_chunk_head.size (caml/major_gc.h) to that struct's end
   // Each minor collection calls the first before it has changed young_ptr, and the second once it
   // has promoted all that it will.
   const HChar *promotion_begins, *promotion_ends;
   const HChar* colours_rotate; // OCaml 5: called once in each major cycle, when marking is over
   UChar reserve_only_argument; // OCaml 5: of caml_mem_map, from 0
   Bool has_long_locations;     // in frame tables: see frametable_read_location
   Bool never_compacts;
   Bool caps_pressure; // caml_adjust_gc_speed adds at most one cycle between two slices
   // Patterns for the names in hooks.c and in the description that this version does without.
   const HChar* const* lacks;
} OcamlVersion;

extern const OcamlVersion ocaml_versions[]; // ends with a row that has no label

// These offsets are the same in every row's version that has the structure.
enum {
   STATE_YOUNG_PTR = 8,       // caml_domain_state.young_ptr
   STACK_INFO_HANDLER = 16,   // struct stack_info, in caml/fiber.h
   STACK_HANDLER_PARENT = 24, // struct stack_handler, after its three closures
   HEAP_STATS_POOL_WORDS = 0, // struct heap_stats, in caml/gc_stats.h
   HEAP_STATS_LARGE_WORDS = 40,
   SKIPCELL_FORWARD = 16, // struct skipcell, in caml/skiplist.h, after its key and its data
};

enum { MAX_LOCAL_ROOT_TABLES = 5 }; // struct caml__roots_block, in caml/memory.h

// The program's own.
typedef struct {
   const Binary* runtime;
   const OcamlVersion* version; // NULL if it has no row
   Bool is_5;                   // False without a row
   Bool is_native;
   Bool has_collector_of_4; // with or without a row, as in OCaml 4.06
} Abi;

extern Abi ocaml_abi;

// The row for a label such as "5.3", or "5.5+" for 5.5 or later. NULL if there is none.
const OcamlVersion* ocaml_version_named(const HChar* label);
const OcamlVersion* ocaml_newest_version(void);

void ocaml_abi_init(const Binary* runtime, const OcamlVersion* version);

// The address of one of the runtime's variables, or 0. It is slow, so keep the result.
Addr ocaml_variable(const HChar* name);

Range ocaml_minor_heap(Addr state);
Addr ocaml_saved_registers(Addr state);

// The size of the major heap. On OCaml 5 no field has it, so heap/domain.c notes it as it goes by.
UWord ocaml4_heap_words(Addr state);

// The running thread's stack in the bytecode interpreter; for OCaml 5, its innermost fiber's key.
Range ocaml4_bytecode_stack(Addr state);
UWord ocaml5_running_fiber(Addr state);

#endif
