// SPDX-License-Identifier: GPL-2.0-or-later
// The collections of each generation, and what they cost.
//
// A generation has the collector's instructions from each of its collections to the next of any.
// But marking and sweeping may go on in the background, as with GHC's -xn, so they are the
// oldest's.
#ifndef GCCOST_GENERATIONS_H
#define GCCOST_GENERATIONS_H

#include "runtimes/described/runtime.h"

typedef struct {
   ULong collections, instructions;
   ULong examined, freed; // objects
} Generation;

void generations_adopt(Runtime* runtime);

// The runtime's collections will be told of, or can no longer be.
void generations_declare(const Runtime* runtime);
void generations_give_up(const Runtime* runtime);

// A collection begins, and the observers are told.
void generations_begin(const Runtime* runtime, Long generation);
void generations_observe(void (*observer)(const Runtime* runtime, Long generation));

// The work that follows is this generation's, but is not counted as a collection.
void generations_work_for(const Runtime* runtime, Long generation);

// For a module that counts objects. They are added to the generation of the latest collection.
void generations_declare_objects(const Runtime* runtime, Bool are_counted);
void generations_add_objects(const Runtime* runtime, ULong examined, ULong freed);

// Both are about the program's own runtime. The first returns how many there are, up to the oldest
// collected so far; 0 if they are unknown.
UInt generations_gather(Generation generations[N_GENERATIONS]);
Bool generations_count_objects(void);

void generations_zero(void);

#endif
