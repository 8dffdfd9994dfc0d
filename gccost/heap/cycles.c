// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/cycles.h"

enum { MAX_ENTRIES = 128 };

static XArray* entries;
static ULong stride = 1; // the cycles in a full entry

const XArray* cycles_all(void)
{
   if (!entries)
      entries = NEW_ARRAY(Cycles);
   return entries;
}

static Cycles sum_of(Cycles a, Cycles b)
{
   return (Cycles){a.count + b.count, a.marked_words + b.marked_words, a.kept_words + b.kept_words,
                   a.freed_words + b.freed_words};
}

void cycles_add(Cycles one)
{
   Cycles* last = array_last(cycles_all());
   if (last && last->count < stride) {
      *last = sum_of(*last, one);
      return;
   }
   if (VG_(sizeXA)(entries) == MAX_ENTRIES) {
      Cycles* all = array_begin(entries);
      for (Word i = 0; i < MAX_ENTRIES / 2; i++)
         all[i] = sum_of(all[2 * i], all[2 * i + 1]);
      VG_(dropTailXA)(entries, MAX_ENTRIES / 2);
      stride *= 2;
   }
   VG_(addToXA)(entries, &one);
}

void cycles_zero(void)
{
   if (entries)
      array_clear(entries);
   stride = 1;
}
