// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/gifts.h"

#include "ffi/runtime_blocks.h"
#include "ffi/search.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node;
   UInt call; // the last that had begun when it was last given
   UInt finalisers_to_run;
} Gift;

enum { FEWEST_TO_PRUNE = 1 << 16 };

static VgHashTable* gifts;
static UWord prune_at = FEWEST_TO_PRUNE;
static Range sought; // spans the gifts whose blocks the search has not reached

void gifts_init(void)
{
   gifts = VG_(HT_construct)("gccost.gifts");
}

// `block` is the one that it points into now, or NULL.
static Bool is_for(const Gift* gift, const Block* block)
{
   return block && (Int)(gift->call - block->call) >= 0;
}

// Drops those whose blocks are gone. It sorts all blocks, so it waits for as many more gifts.
static void prune(void)
{
   XArray* sorted = blocks_sorted();
   Word n_blocks = VG_(sizeXA)(sorted);
   VG_(HT_ResetIter)(gifts);
   for (Gift* gift; (gift = VG_(HT_Next)(gifts));) {
      if (!is_for(gift, block_among(array_begin(sorted), n_blocks, gift->node.key))) {
         VG_(HT_remove_at_Iter)(gifts);
         VG_(free)(gift);
      }
   }
   prune_at = 2 * (UWord)VG_(HT_count_nodes)(gifts) + n_blocks + FEWEST_TO_PRUNE;
   VG_(deleteXA)(sorted);
}

Bool gifts_add(Addr pointer)
{
   if (!blocks_may_contain(pointer))
      return False;
   Gift* gift = VG_(HT_lookup)(gifts, pointer);
   if (!gift) {
      if (VG_(HT_count_nodes)(gifts) >= prune_at)
         prune();
      gift = NEW(Gift);
      gift->node.key = pointer;
      VG_(HT_add_node)(gifts, gift);
   }
   gift->call = stub_calls.last_number;
   return True;
}

void gifts_count_finalisers(Addr pointer, Int change)
{
   Gift* gift = blocks_may_contain(pointer) ? VG_(HT_lookup)(gifts, pointer) : NULL;
   if (gift && (change > 0 || gift->finalisers_to_run > 0))
      gift->finalisers_to_run += change;
}

static Block* unreached_block_of(const Gift* gift)
{
   Block* block = gift ? search_block_containing(gift->node.key) : NULL;
   return is_for(gift, block) && block->reach == UNREACHED ? block : NULL;
}

static void visit_word(UWord word)
{
   if (range_contains(sought, word))
      search_reach(unreached_block_of(VG_(HT_lookup)(gifts, word)));
}

static void visit_block(Range range)
{
   for (const UWord* word = (const UWord*)range.start; word + 1 <= (const UWord*)range.end; word++)
      visit_word(*word);
}

// A stub's store to a variable is not seen, so in one that it could name a block's start counts.
static void visit_variable(UWord word, Bool is_exported)
{
   visit_word(word);
   if (is_exported)
      search_reach(block_at(word));
}

void gifts_reach_kept(void)
{
   if (search.n_undecided == 0 || !stub_control->visit_own_variables)
      return;
   Range span = {~(Addr)0, 0};
   VG_(HT_ResetIter)(gifts);
   for (const Gift* gift; (gift = VG_(HT_Next)(gifts));)
      if (unreached_block_of(gift))
         span = (Range){VG_MIN(span.start, gift->node.key), VG_MAX(span.end, gift->node.key + 1)};
   sought = span.end ? span : (Range){0};
   stub_control->visit_own_variables(visit_variable);
   if (sought.end)
      runtime_blocks_visit(visit_block);
}

void gifts_reach_awaited(void)
{
   VG_(HT_ResetIter)(gifts);
   for (const Gift* gift; (gift = VG_(HT_Next)(gifts));)
      if (gift->finalisers_to_run > 0)
         search_reach(unreached_block_of(gift));
}
