// SPDX-License-Identifier: GPL-2.0-or-later
// What the collector's own marking found: the blocks that it scanned, and those that have died.
#ifndef GCCOST_HEAP_MARKING_H
#define GCCOST_HEAP_MARKING_H

#include "heap/block_records.h"

typedef enum {
   BLOCK_MARKED,
   BLOCK_MARKED_INTEGERS, // a large block that was scanned, and held next to no pointers
   BLOCK_MARKED_OPAQUE,   // such as a string, of which the marker touches only the header
   BLOCK_KEPT,            // with no marking to count
   BLOCK_UNMARKED,
   NOT_A_BLOCK
} Marking;

// What enters the major heap from now on is born marked, and is not scanned in this cycle. The end
// of one cycle's marking implies this, until the runtime says otherwise.
void marking_begin(void);

// Counts a major cycle, and drops the records of the blocks that it has found dead. `judge` may add
// records, and `heap_words` is 0 if it is unknown. Returns False if any was not a block.
Bool marking_end(Marking (*judge)(BlockRecord* record), ULong heap_words);

// The same with no cycle, for a runtime whose blocks mostly die outside its collections.
Bool marking_drop_dead(Marking (*judge)(BlockRecord* record), ULong heap_words);

#endif
