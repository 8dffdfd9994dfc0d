// SPDX-License-Identifier: GPL-2.0-or-later
// A *share* is one site's blocks in one container (holders.h). This has what their sizes and links
// say of its shape.
#ifndef GCCOST_HEAP_SHARE_H
#define GCCOST_HEAP_SHARE_H

#include "base/support.h"

#include "pub_tool_hashtable.h"

enum {
   BIRTH_PERIODS = 60,
   CELL_WORDS = 3,  // of a list's cell, with its header
   LINK_WORDS = 16, // a node of a tree, or a bucket of a table, has fewer
};

typedef struct {
   UInt site;
   ULong blocks, words, c_bytes;
} Content;

typedef struct {
   VgHashNode node;
   Content content;
   ULong children; // blocks directly beneath one of the container's own site
   ULong born[BIRTH_PERIODS];
   UInt cells;       // tails of lists, but not the pairs in them
   UInt upper_cells; // of those, the ones that retain over half of the container
   UInt heads;       // beneath an array, or another site's block
   struct {
      UInt blocks, links; // a link is beneath one like itself
   } of_size[LINK_WORDS];
} Share;

// `words_above` is the size of its dominator, if that is of the same site, and otherwise 0. A tail
// is beneath a cell, and retains most of what that does.
ALWAYS_INLINE void share_add(Share* share, UInt words, UInt period, UInt words_above, Bool is_tail)
{
   share->content.blocks++;
   share->content.words += words;
   share->born[period] += words;
   share->cells += words == CELL_WORDS && is_tail;
   share->heads += words_above == 0 || words_above >= LINK_WORDS;
   if (words < LINK_WORDS) {
      share->of_size[words].blocks++;
      share->of_size[words].links += words_above == words;
   }
}

// Those between the nodes of a tree, or the buckets of a table. 0 for NULL.
UInt share_links(const Share* share);

// `log := (time, text) :: !log` makes two blocks or more for each entry. So the cells of a list are
// counted, or the nodes of a tree or table, or else whatever an array points to.
ULong share_entries(const Share* share);

// The top of a persistent Map is made anew by whichever line last changed it, perhaps by removing.
// Such a spine is small and all of one age. Either may be NULL.
Bool share_is_only_the_top(const Share* spine, const Share* rest);

#endif
