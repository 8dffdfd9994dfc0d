// SPDX-License-Identifier: GPL-2.0-or-later
// The files whose code the program runs. A binary outlives its mapping, so costs survive dlclose,
// and a file that is loaded again is the same binary.
#ifndef GCCOST_BINARY_H
#define GCCOST_BINARY_H

#include "engine/symbols/elf.h"

typedef struct Binary {
   const HChar* path; // NULL for code that is in no file
   UInt id;           // dense, from 1
   ElfImage image;
   const Symbol** by_name; // a hash table of its symbols
   UWord n_name_places;
   Addr bias; // loaded address less linked address, when last loaded
   ULong file_size, file_time;
   Bool has_inner_labels;       // private labels start no function; load observers may set it
   struct FunctionTable* table; // owned by function.c
} Binary;

typedef struct {
   Range range;
   Addr bias;
   Binary* binary;
} Mapping;

typedef void (*BinaryObserver)(Binary* binary);

void binaries_init(void);

// A binary counts as loaded just before its code first runs.
void binaries_observe_load(BinaryObserver observer);
void binaries_observe_unload(BinaryObserver observer);

// A binary with several mappings is visited for each.
void binaries_visit_loaded(void (*visit)(const Binary* binary));

// Succeeds for any address.
Mapping binary_mapping_at(Addr address);

// Takes the symbols of a stripped binary from its installed debug file, and returns whether there
// was one. Only for load observers, since functions point into the table.
Bool binary_read_debug_symbols(Binary* binary);

// No pointer that the variable holds is to count, so it is no longer part of the binary's `data`.
void binary_retire_variable(Binary* binary, const Symbol* variable);

// Whether the word at a loaded address in its `data` is the one that its file has there.
Bool binary_word_is_initial(const Binary* binary, Addr address, UWord word);

// Searches the whole table, so it is for a few names at load time.
const Symbol* binary_find_symbol(const Binary* binary, const HChar* name);

// Where the symbol is loaded, or 0.
Addr binary_address_of(const Binary* binary, const HChar* name);

// The first symbol at or after a linked address, and the end of the table.
const Symbol* binary_symbols_from(const Binary* binary, Addr linked);
const Symbol* binary_symbols_end(const Binary* binary);

const HChar* binary_base_name(const Binary* binary);

#endif
