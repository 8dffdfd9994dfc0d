// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/pair_table.h"

// The key's place, or the empty one where it would go.
static Pair* place_of(const PairTable* table, const void* first, const void* second)
{
   const UWord odd = 0x9e3779b97f4a7c15;
   for (UWord i = ((UWord)first * odd + (UWord)second) * odd >> 32;; i++) {
      Pair* pair = &table->pairs[i & (table->capacity - 1)];
      if (!pair->first || (pair->first == first && pair->second == second))
         return pair;
   }
}

UWord pair_table_find(const PairTable* table, const void* first, const void* second)
{
   return table->count > 0 ? place_of(table, first, second)->value : 0;
}

static void grow(PairTable* table)
{
   PairTable old = *table;
   table->capacity = VG_MAX(2 * old.capacity, 256);
   table->pairs = VG_(calloc)("gccost.pairs", table->capacity, sizeof(Pair));
   for (UWord i = 0; i < old.capacity; i++)
      if (old.pairs[i].first)
         *place_of(table, old.pairs[i].first, old.pairs[i].second) = old.pairs[i];
   VG_(free)(old.pairs);
}

void pair_table_add(PairTable* table, Pair pair)
{
   if (3 * ++table->count > 2 * table->capacity)
      grow(table);
   *place_of(table, pair.first, pair.second) = pair;
}
