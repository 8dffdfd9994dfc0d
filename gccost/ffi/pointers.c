// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/pointers.h"

#include "ffi/leftovers.h"
#include "ffi/mappings.h"
#include "ffi/search.h"

static const Binary* scanned_binary; // whose variables are being read
static Range allocator_data;         // those of them that are malloc's

void pointers_expect_variables(const Binary* binary)
{
   scanned_binary = binary;
   allocator_data = binary ? leftovers_among_variables(binary) : (Range){0};
}

// The first address of a mapping reaches whatever munmap has left of it.
static void reach_pieces(UWord word)
{
   Word first, last;
   if (word % VKI_PAGE_SIZE == 0 && word != 0 && VG_(sizeXA)(search.pieces) > 0 &&
       VG_(lookupXA)(search.pieces, &(Piece){word}, &first, &last))
      for (; first <= last; first++)
         search_reach(((const Piece*)VG_(indexXA)(search.pieces, first))->block);
}

// A pointer may be in a tagged integer, or have a count or a type in its top 16 bits.
ALWAYS_INLINE Block* block_if_tagged(UWord word)
{
   if (word >> 48)
      return block_at(word << 16 >> 16);
   Block* block = word & 1 ? block_at(word >> 1) : NULL;
   return block && block->owner && block->owner->is_bare ? block : NULL;
}

void pointers_in_word(UWord word)
{
   search_reach(search_block_containing(word));
   reach_pieces(word);
   search_reach(block_if_tagged(word));
}

// What the linker wrote cannot point to a block, though among the 16-bit numbers of a frame table
// some will seem to.
static Bool is_constant(Addr at, UWord word)
{
   return scanned_binary && binary_word_is_initial(scanned_binary, at, word);
}

// The number 0x407b9, read from one byte earlier, passes for the pointer 0x407b900. Such a reading
// counts only in what may be bytes, and not for a block whose address is wrapped out of managed
// code's sight.
void pointers_unaligned(Range range, Bool is_bytes)
{
   Addr lowest = search.blocks[0]->start, span = search.blocks[search.n_blocks - 1]->start - lowest;
   for (Addr at = range.start; at + sizeof(UWord) <= range.end; at++) {
      UWord word, offset = at % sizeof(UWord);
      __builtin_memcpy(&word, (const void*)at, sizeof word);
      Block* block = word - lowest <= span && offset != 0 ? block_at(word) : NULL;
      if (block && block->reach == UNREACHED &&
          (word << 8 * offset != 0 || (is_bytes && (!block->owner || block->owner->is_bare))) &&
          !is_constant(at, word))
         search_reach(block);
      UWord swapped = __builtin_bswap64(word); // as from Bytes.set_int64_be
      block = is_bytes && swapped - lowest <= span ? block_at(swapped) : NULL;
      if (block && (!block->owner || block->owner->is_bare))
         search_reach(block);
   }
}

void pointers_in_words(Range range)
{
   if (search.n_undecided == 0 || search.n_blocks == 0)
      return;
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end; word++)
      pointers_in_word(*word);
   pointers_unaligned(range, True);
}

// Among so many numbers, only a block's start counts, or what follows a small header there.
void pointers_in_numbers(Range range, Bool is_bytes)
{
   enum { LARGEST_HEADER = 32 };
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end;
        word++) {
      Block* block = *word % sizeof(Addr) == 0 ? search_block_containing(*word) : NULL;
      if (block && *word - block->start <= LARGEST_HEADER)
         search_reach(block);
      search_reach(block_if_tagged(*word));
   }
   if (is_bytes)
      pointers_unaligned(range, True);
}

void pointers_in_field(UWord word)
{
   Block* block = search_block_containing(word);
   if (search.trusts_fields && block && block->start == word && block->owner &&
       block->owner->is_bare && search.stage == LIVE)
      object_is_naked(block->owner);
   // An odd word is an integer, unless a stub has disguised a pointer as `p | 1` or as Val_long(p).
   // So it counts only for a block's start, or for a block that is known to have crossed bare.
   if (block &&
       (word % 2 == 0 || word - block->start == 1 || (block->owner && block->owner->is_bare)))
      search_reach(block);
   if (word & 1)
      search_reach(block_at(word >> 1));
   reach_pieces(word);
}

// Under Valgrind the C heap starts near 0x4000000, so ordinary numbers often fall within some
// block. A pointer to a block's first word always counts. So does an aligned one into its first
// KiB, which may be to a member of a struct. One further into another object's block is `doubtful`:
// it is followed last, and so can only save the block from being called leaked.
void pointers_in_data(Range range, const Object* owner)
{
   enum { USUAL_STRUCTURE = 1024 };
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end;
        word++) {
      Block* tagged = search.is_thorough ? block_if_tagged(*word) : NULL;
      if (tagged && !is_constant((Addr)word, *word))
         search_reach(tagged);
      reach_pieces(*word);
      Block* block = search_block_containing(*word);
      if (!block || block->reach != UNREACHED || is_constant((Addr)word, *word))
         continue;
      // The dynamic linker still points to where it once mapped /etc/ld.so.cache.
      if (block->is_mapped && range_contains(allocator_data, (Addr)word))
         continue;
      UWord offset = *word - block->start;
      Bool is_allocators =
         range_contains(allocator_data, (Addr)word) || leftover_is_old_link((Addr)word, block);
      Bool may_be_field = *word % sizeof(Addr) == 0 && !is_allocators;
      if (offset < sizeof(Addr) || (block->owner ? block->owner == owner : !is_allocators) ||
          (may_be_field && offset < USUAL_STRUCTURE))
         search_reach(block);
      else if (may_be_field)
         VG_(addToXA)(search.doubtful, &block);
   }
   if (search.is_thorough)
      pointers_unaligned(range, False);
   if (search.stage == LIVE && search.can_trace_heap && stub_control->trace_from_data) {
      Bool trusted = search.trusts_fields;
      search.trusts_fields = False; // these words may only look like values
      stub_control->trace_from_data(range);
      search.trusts_fields = trusted;
   }
}
