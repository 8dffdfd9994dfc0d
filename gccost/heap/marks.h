// SPDX-License-Identifier: GPL-2.0-or-later
// A set of addresses, with a bit for every 8 bytes. No two blocks start that close together.
#ifndef GCCOST_HEAP_MARKS_H
#define GCCOST_HEAP_MARKS_H

#include "base/support.h"

// Bits exist only for regions in use.
enum {
   MARK_REGION_BITS = 20,
   MARK_WORDS = 1 << (MARK_REGION_BITS - 3 - 6),
};

typedef struct {
   ULong bits[MARK_WORDS];
   UInt before[MARK_WORDS]; // after marks_number: the marks in all earlier words
} MarkRegion;

// A static one starts empty.
typedef struct {
   MarkRegion** regions; // by address; NULL until marks_clear
   XArray* in_use;       // MarkRegion*
} Marks;

void marks_clear(Marks* marks);
MarkRegion* marks_add_region(Marks* marks, Addr address);

ALWAYS_INLINE MarkRegion** marks_region(const Marks* marks, Addr address)
{
   return &marks->regions[address % (1UL << USUAL_ADDRESS_BITS) >> MARK_REGION_BITS];
}

ALWAYS_INLINE UWord marks_word(Addr address)
{
   return address / 8 / 64 % MARK_WORDS;
}

ALWAYS_INLINE ULong marks_bit(Addr address)
{
   return 1ULL << address / 8 % 64;
}

// Returns whether it was not marked before.
ALWAYS_INLINE Bool marks_set(Marks* marks, Addr address)
{
   MarkRegion* region = *marks_region(marks, address);
   if (UNLIKELY(!region))
      region = marks_add_region(marks, address);
   ULong* word = &region->bits[marks_word(address)];
   ULong before = *word;
   *word = before | marks_bit(address);
   return !(before & marks_bit(address));
}

ALWAYS_INLINE Bool marks_have(const Marks* marks, Addr address)
{
   const MarkRegion* region = *marks_region(marks, address);
   return region && (region->bits[marks_word(address)] & marks_bit(address));
}

// Numbers the marked addresses from 0, with no gaps, and returns how many there are.
UWord marks_number(Marks* marks);

// The compiler's own would call a function, since it cannot assume the instruction.
ALWAYS_INLINE UInt count_bits(ULong word)
{
   word -= word >> 1 & 0x5555555555555555;
   word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
   return (UInt)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

// The address is marked, and none has been since they were numbered.
ALWAYS_INLINE UInt marks_number_of(const Marks* marks, Addr address)
{
   const MarkRegion* region = *marks_region(marks, address);
   UWord word = marks_word(address);
   return region->before[word] + count_bits(region->bits[word] & (marks_bit(address) - 1));
}

#endif
