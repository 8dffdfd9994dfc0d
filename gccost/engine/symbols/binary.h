// SPDX-License-Identifier: GPL-2.0-or-later
// The files whose code the program runs. An object outlives its mapping, so costs survive dlclose,
// and a file that is loaded again is the same object.
#ifndef GCCOST_BINARY_H
#define GCCOST_BINARY_H

#include "engine/symbols/elf.h"

typedef struct Object {
   const HChar* path; // NULL for code that is in no file
   UInt id;           // dense, from 1
   ElfImage image;
   Addr bias; // loaded address less linked address, when last loaded
   ULong file_size, file_time;
   Bool has_inner_labels; // private labels start no function; load observers may set it
   struct Layout* layout; // owned by function.c
} Object;

typedef struct {
   Range range;
   Addr bias;
   Object* object;
} Mapping;

typedef void (*ObjectObserver)(Object* object);

void objects_init(void);

// An object counts as loaded just before its code first runs.
void objects_observe_load(ObjectObserver observer);
void objects_observe_unload(ObjectObserver observer);

// An object with several mappings is visited for each.
void objects_visit_loaded(void (*visit)(const Object* object));

// Succeeds for any address.
Mapping object_mapping_at(Addr address);

// Takes the symbols of a stripped object from its installed debug file, and returns whether there
// was one. Only for load observers, since functions point into the table.
Bool object_read_debug_symbols(Object* object);

// The variable will never be read again, so it is no longer part of the object's `data`.
void object_retire_variable(Object* object, const Symbol* variable);

// Searches the whole table, so it is for a few names at load time.
const Symbol* object_find_symbol(const Object* object, const HChar* name);

// Where the symbol is loaded, or 0.
Addr object_address_of(const Object* object, const HChar* name);

// The first symbol at or after a linked address, and the end of the table.
const Symbol* object_symbols_from(const Object* object, Addr linked);
const Symbol* object_symbols_end(const Object* object);

const HChar* object_base_name(const Object* object);

#endif
