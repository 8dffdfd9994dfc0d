// SPDX-License-Identifier: GPL-2.0-or-later
// Prints each number that gccost assumes of this OCaml, beside what OCaml's own headers say.
#include "runtimes/ocaml/abi/rows.c"
#include "runtimes/ocaml/abi/value.h"

#define CAML_INTERNALS
#define CAML_NAME_SPACE
#include <caml/custom.h>
#include <caml/gc.h>
#include <caml/major_gc.h>
#include <caml/mlvalues.h>
#include <caml/skiplist.h>
#include <caml/version.h>
#if OCAML_VERSION_MAJOR >= 5
#include <caml/fiber.h>
#include <caml/gc_stats.h>
#include <caml/platform.h>
#endif
#include <stdio.h>
#include <string.h>

#define SHOW(ours, theirs) printf("%s %ld %ld\n", #ours, (long)(ours), (long)(theirs))
#define IN_STATE(field) offsetof(caml_domain_state, field)

int main(int argc, char** argv)
{
   const OcamlVersion* row = ocaml_versions;
   while (strcmp(row->label, argv[1]) != 0)
      row++;
   SHOW(row->is_5, OCAML_VERSION_MAJOR == 5);
   SHOW(STATE_YOUNG_PTR, IN_STATE(young_ptr));
   SHOW(row->state.local_roots, IN_STATE(local_roots));
   SHOW(row->state.gc_regs, IN_STATE(gc_regs));
   SHOW(SKIPCELL_FORWARD, offsetof(struct skipcell, forward));
   SHOW(CLOSURE_TAG, Closure_tag);
   SHOW(INFIX_TAG, Infix_tag);
   SHOW(NO_SCAN_TAG, No_scan_tag);
   SHOW(ABSTRACT_TAG, Abstract_tag);
   SHOW(STRING_TAG, String_tag);
   SHOW(CUSTOM_TAG, Custom_tag);
   SHOW(MAX_YOUNG_WORDS, Max_young_wosize);
   SHOW(header_words(~0UL), Wosize_hd(~0UL));
   SHOW(sizeof(Addr), offsetof(struct custom_operations, finalize));
#if OCAML_VERSION_MAJOR >= 5
   SHOW(row->state.young_start, IN_STATE(young_start));
   SHOW(row->state.young_end, IN_STATE(young_end));
   SHOW(row->state.current_stack, IN_STATE(current_stack));
   SHOW(STACK_INFO_HANDLER, offsetof(struct stack_info, handler));
   SHOW(STACK_HANDLER_PARENT, offsetof(struct stack_handler, parent));
   SHOW(HEAP_STATS_POOL_WORDS, offsetof(struct heap_stats, pool_words));
   SHOW(HEAP_STATS_LARGE_WORDS, offsetof(struct heap_stats, large_words));
   SHOW(CONTINUATION_TAG, Cont_tag);
   SHOW(row->reserve_only_argument,
        _Generic(&caml_mem_map, void* (*)(uintnat, int) : 1, void* (*)(uintnat, uintnat, int) : 2));
#else
   SHOW(row->state.young_start, IN_STATE(young_alloc_start));
   SHOW(row->state.young_end, IN_STATE(young_alloc_end));
   SHOW(row->state.stack_high, IN_STATE(stack_high));
   SHOW(row->state.extern_sp, IN_STATE(extern_sp));
   SHOW(row->state.stat_heap_wsz, IN_STATE(stat_heap_wsz));
   SHOW(row->chunk_size, sizeof(heap_chunk_head) - offsetof(heap_chunk_head, size));
   SHOW(COLOUR_BITS, Caml_black);
   SHOW(FREE_IN_OCAML_4, Caml_blue);
#endif
}
