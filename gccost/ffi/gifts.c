// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/gifts.h"

#include "ffi/runtime_blocks.h"
#include "ffi/search.h"

#include "pub_tool_hashtable.h"

typedef struct {
   VgHashNode node;
   UInt call; // the last that had begun when it was last given
   UInt finalisers_to_run : 30;
   Bool may_get_finaliser : 1; // its latest value was made with none, but one may be set later
   Bool is_wanted : 1; // given since the last pruning, or found in the runtime's memory by this one
} Gift;

// Between prunings come at least so many gifts, and one more for so many words that pruning reads.
enum { FEWEST_TO_PRUNE = 1 << 15, WORDS_PER_GIFT = 64 };

static VgHashTable* gifts;
static UWord prune_at = FEWEST_TO_PRUNE;
static Range sought; // spans the gifts whose blocks the search has not reached

void gifts_init(void)
{
   gifts = VG_(HT_construct)("gccost.gifts");
}

static Bool is_runtime_searched(void)
{
   return stub_control->visit_own_variables != NULL;
}

static Gift* gift_at(Addr pointer)
{
   return blocks_may_contain(pointer) ? VG_(HT_lookup)(gifts, pointer) : NULL;
}

// `block` is the one that it points into now, or NULL.
static Bool is_for(const Gift* gift, const Block* block)
{
   return block && (Int)(gift->call - block->call) >= 0;
}

static void want_word(UWord word)
{
   Gift* gift = gift_at(word);
   if (gift)
      gift->is_wanted = True;
}

static void want_variable(UWord word, Bool is_exported)
{
   want_word(word);
}

// Drops those whose blocks are gone, and those that the runtime was only shown, such as each place
// in a buffer. A recent one may still be on its way there. The more this reads, the longer it
// waits.
static void prune(void)
{
   stub_control->visit_own_variables(want_variable);
   UWord n_words = runtime_blocks_visit(want_word);
   XArray* sorted = blocks_sorted();
   Word n_blocks = VG_(sizeXA)(sorted);
   VG_(HT_ResetIter)(gifts);
   for (Gift* gift; (gift = VG_(HT_Next)(gifts));) {
      if ((gift->is_wanted || gift->finalisers_to_run > 0 || gift->may_get_finaliser) &&
          is_for(gift, block_among(array_begin(sorted), n_blocks, gift->node.key))) {
         gift->is_wanted = False;
      } else {
         VG_(HT_remove_at_Iter)(gifts);
         VG_(free)(gift);
      }
   }
   UWord n_left = VG_(HT_count_nodes)(gifts);
   prune_at = n_left + n_left / 2 + n_blocks + n_words / WORDS_PER_GIFT + FEWEST_TO_PRUNE;
   VG_(deleteXA)(sorted);
}

Bool gifts_add(Addr pointer)
{
   if (!blocks_may_contain(pointer) || !is_runtime_searched())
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
   gift->is_wanted = True;
   return True;
}

void gifts_count_finalisers(Addr pointer, Int change)
{
   Gift* gift = gift_at(pointer);
   if (!gift)
      return;
   gift->may_get_finaliser = change > 0 && !stub_control->has_finaliser(pointer);
   if (change > 0)
      gift->finalisers_to_run += !gift->may_get_finaliser;
   else
      gift->finalisers_to_run -= gift->finalisers_to_run > 0;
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

// A stub's store to a variable is not seen, so in one that it could name a block's start counts.
static void visit_variable(UWord word, Bool is_exported)
{
   visit_word(word);
   if (is_exported)
      search_reach(block_at(word));
}

void gifts_reach_kept(void)
{
   if (search.n_undecided == 0 || !is_runtime_searched())
      return;
   Range span = {~(Addr)0, 0};
   VG_(HT_ResetIter)(gifts);
   for (const Gift* gift; (gift = VG_(HT_Next)(gifts));)
      if (unreached_block_of(gift))
         span = (Range){VG_MIN(span.start, gift->node.key), VG_MAX(span.end, gift->node.key + 1)};
   sought = span.end ? span : (Range){0};
   stub_control->visit_own_variables(visit_variable);
   if (sought.end)
      runtime_blocks_visit(visit_word);
}

void gifts_reach_awaited(void)
{
   VG_(HT_ResetIter)(gifts);
   for (const Gift* gift; (gift = VG_(HT_Next)(gifts));)
      if (gift->finalisers_to_run > 0 ||
          (gift->may_get_finaliser && stub_control->has_finaliser(gift->node.key)))
         search_reach(unreached_block_of(gift));
}
