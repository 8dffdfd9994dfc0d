// SPDX-License-Identifier: GPL-2.0-or-later
// The shadow of C's memory: for each word in which a stub has stored a pointer into OCaml's heap,
// that pointer's provenance. The data of custom and abstract blocks is C memory too, since the
// collector does not read it.
//
// The table has a fixed size, and whatever it has lost counts as newly born. So it may miss a
// fault, but cannot make one up. A cell counts only while memory still holds the word that was
// stored.
#ifndef GCCOST_OCAML_CELLS_H
#define GCCOST_OCAML_CELLS_H

#include "engine/costs/code.h"
#include "runtimes/ocaml/stubs/provenance.h"

// A byte for each word of memory, by its address over 8, masked. Generated code clears it for the
// stores that it does not follow, which may put a good pointer in place of its stale twin.
extern UChar ocaml_cell_is_set[HEAP_PAGES + 4]; // a vector store at the end clears 4

void ocaml_cells_init(void);

// Generated code calls these two for words that are on a page of values.
Provenance ocaml_cells_load(Addr address, UWord word, Provenance of_address);
void ocaml_cells_store(Addr address, UWord word, Provenance of_address, Provenance provenance,
                       const Instruction* instruction);

// The provenance of what the running call has stored there, or 0.
Provenance ocaml_cells_stored(Addr address);

// The collector keeps this cell up to date, until it is next written. Returns what
// ocaml_cells_stored would have.
Provenance ocaml_cells_mark_root(Addr address);

// Code that has no shadows may store there.
void ocaml_cells_unset(Addr address);

// For when the roots cannot all be marked.
void ocaml_cells_forget(void);

// Where an earlier call stored a pointer that the running call has loaded, or NULL.
const struct Place* ocaml_keeper_of(Provenance provenance);

// A stub has stored a value in C memory other than its stack.
void ocaml_observe_keeping(void (*observer)(Addr cell, UWord word, Provenance provenance,
                                            const Instruction* instruction));

#endif
