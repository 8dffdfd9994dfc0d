// SPDX-License-Identifier: GPL-2.0-or-later
// The site of every block in the major heap, in no order. A runtime adds a record as a block gets
// there, and drops it once a cycle has found the block dead.
#ifndef GCCOST_HEAP_BLOCK_RECORDS_H
#define GCCOST_HEAP_BLOCK_RECORDS_H

#include "heap/work.h"

typedef struct {
   Addr address : 48; // by which the runtime's graph names the block
   Moment born : 16;  // when it was allocated
   UInt words;
   UInt site : 28;
   UInt is_direct : 1;  // allocated there, rather than promoted
   UInt is_counted : 1; // allocated while costs were being counted
   UInt is_dead : 1;    // a walk has not reached it, and has counted its death
   UInt is_sampled : 1; // paths.h follows it
} BlockRecord;

// Records lie in pages, so that growing never holds two copies, and never moves one.
enum { RECORD_PAGE_BITS = 16, RECORDS_PER_PAGE = 1 << RECORD_PAGE_BITS };

typedef struct {
   BlockRecord** pages;
   UWord count, n_pages; // lower `count` to drop the last records
   UWord n_inherited;    // the first ones, in a forked child
} BlockRecords;

extern BlockRecords block_records;

ALWAYS_INLINE BlockRecord* block_record(UWord index)
{
   return &block_records.pages[index >> RECORD_PAGE_BITS][index % RECORDS_PER_PAGE];
}

// What a child inherits is live in it, but is no site's doing.
ALWAYS_INLINE UInt block_record_site(UWord index)
{
   return index < block_records.n_inherited ? 0 : block_record(index)->site;
}

void block_records_grow(void);

ALWAYS_INLINE void block_records_add(BlockRecord record)
{
   if (UNLIKELY(block_records.count == block_records.n_pages * RECORDS_PER_PAGE))
      block_records_grow();
   *block_record(block_records.count++) = record;
}

// For a compaction: the record of the block at this address, or NULL. The first call indexes every
// record by the address that it has then, and the index lasts until it is dropped.
BlockRecord* block_records_find(Addr address);
void block_records_drop_index(void);

#endif
