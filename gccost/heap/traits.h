// SPDX-License-Identifier: GPL-2.0-or-later
// What a site's blocks are, and what becomes of them, in the interval since the last dump. A
// runtime adds to these, and they let advice fit the code.
#ifndef GCCOST_HEAP_TRAITS_H
#define GCCOST_HEAP_TRAITS_H

#include "base/support.h"

typedef enum __attribute__((packed)) {
   BLOCK_RECORD, // or a tuple, or a constructor such as a list's cell
   BLOCK_ARRAY,
   BLOCK_FLOAT,
   BLOCK_BOXED_INTEGER,
   BLOCK_CLOSURE,
   BLOCK_STRING,
   BLOCK_FLOAT_ARRAY,
   BLOCK_CUSTOM,
   BLOCK_EPHEMERON, // or a weak array
   BLOCK_ABSTRACT,
   BLOCK_THUNK,
   BLOCK_STACK,
   N_BLOCK_KINDS
} BlockKind;

// How a block reached the major heap, if it did.
typedef enum { ROUTE_NONE, ROUTE_PROMOTED, ROUTE_DIRECT, N_ROUTES } Route;

// What a store through the write barrier does.
typedef enum {
   STORE_OF_INTEGER, // over another, so that it needed no barrier
   STORE_OF_BOX,     // a float or a boxed integer
   STORE_OF_POINTER, // or over one
   N_STORE_KINDS
} StoreKind;

typedef struct {
   ULong blocks, words;
} Made;

typedef struct {
   Made made[N_ROUTES][N_BLOCK_KINDS];
   // Words that major cycles have scanned, and those in large blocks with next to no pointers.
   ULong marked, marked_integers;
   ULong copied; // by collections of any kind, where the runtime tells of that
   // Promoted words that a walk saw straight after their promotion, and those already dead then.
   ULong checked, dead_when_promoted;
   // Estimates, from samples. A link is a store by which one dead block got another promoted.
   ULong stores[N_STORE_KINDS], links_from_young, links_from_old;
} Traits;

#endif
