// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/block_records.h"

#include "base/core.h"

BlockRecords block_records;

// An open-addressed table of each record's index plus 1.
static UWord* slots;
static UInt slot_bits;

void block_records_grow(void)
{
   BlockRecords* records = &block_records;
   records->pages =
      VG_(realloc)("gccost.pages", records->pages, (records->n_pages + 1) * sizeof(BlockRecord*));
   records->pages[records->n_pages++] = core_map_zeroed(RECORDS_PER_PAGE * sizeof(BlockRecord));
}

static UWord* slot_for(Addr address)
{
   UWord mask = (1UL << slot_bits) - 1;
   UWord i = address * 0x9e3779b97f4a7c15UL >> (64 - slot_bits);
   while (slots[i] && block_record(slots[i] - 1)->address != address)
      i = (i + 1) & mask;
   return &slots[i];
}

BlockRecord* block_records_find(Addr address)
{
   if (!slots) {
      for (slot_bits = 10; 1UL << slot_bits < block_records.count + block_records.count / 2;)
         slot_bits++;
      slots = core_map_zeroed(sizeof(UWord) << slot_bits);
      for (UWord i = 0; i < block_records.count; i++)
         *slot_for(block_record(i)->address) = i + 1;
   }
   UWord found = *slot_for(address);
   return found ? block_record(found - 1) : NULL;
}

void block_records_drop_index(void)
{
   if (slots)
      core_unmap(slots, sizeof(UWord) << slot_bits);
   slots = NULL;
}
