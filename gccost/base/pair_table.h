// SPDX-License-Identifier: GPL-2.0-or-later
// A map from two words to a third, for look-ups that are too frequent for Valgrind's own tables.
// Keys lie in the table itself, so most look-ups read one line of the host's cache. Nothing is
// ever removed.
#ifndef GCCOST_PAIR_TABLE_H
#define GCCOST_PAIR_TABLE_H

#include "base/support.h"

typedef struct {
   const void *first, *second; // `first` is not NULL
   UWord value;
} Pair;

// A static one starts empty.
typedef struct {
   Pair* pairs;
   UWord count, capacity;
} PairTable;

// 0 if the key is not there.
UWord pair_table_find(const PairTable* table, const void* first, const void* second);

// The key is not there yet, and the value is not 0.
void pair_table_add(PairTable* table, Pair pair);

#endif
