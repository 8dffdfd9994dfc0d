// SPDX-License-Identifier: GPL-2.0-or-later
// Has C code carry each word's provenance along with it, through registers and memory.
//
// OCaml code and the runtime have no shadows: runtime_calls.c sets those of the registers as
// control comes from them. The C library, but for printf, is followed only in its scratch
// registers, which is enough for memcpy, strlen and system calls. malloc and free are not followed.
#ifndef GCCOST_OCAML_SHADOW_H
#define GCCOST_OCAML_SHADOW_H

#include "engine/translate/instrument.h"

void ocaml_shadow_init(void);

// The rest is for instrumenters, and is about the block that is being translated.

typedef enum { SHADOW_NONE, SHADOW_SCRATCH, SHADOW_ALL } Shadowing;
Shadowing ocaml_shadowing(void);

// An atom of one word or of two, and its provenance.
typedef struct {
   IRExpr *word, *provenance;
} ShadowedWord;

// `atom` is an address, or what is being stored, and `index` chooses one of its words.
ShadowedWord ocaml_shadowed_word(IRSB* block, IRExpr* atom, UInt index);

// Gives as a word the byte of a table with HEAP_PAGES entries, for `word` shifted right. Outside a
// stub it is the table's first.
IRExpr* ocaml_emit_table_byte(IRSB* block, const UChar* table, IRExpr* word, UInt shift);

Bool ocaml_is_on_stack_or_static(const IRSB* block, const IRExpr* address);

#endif
