// SPDX-License-Identifier: GPL-2.0-or-later
#include "heap/share.h"

// The size of the nodes, if the site makes a tree or the buckets of a table.
static UInt node_size(const Share* share)
{
   UInt size = 0;
   for (UInt words = CELL_WORDS + 1; words < LINK_WORDS; words++)
      if (share->of_size[words].links > share->of_size[size].links)
         size = words;
   return size;
}

UInt share_links(const Share* share)
{
   return share ? share->of_size[node_size(share)].links : 0;
}

ULong share_entries(const Share* share)
{
   UInt n_nodes = share->of_size[node_size(share)].blocks;
   // In a list of lists, only the outer one has cells that retain so much.
   if (share->upper_cells >= 4 && share->cells > 4ULL * share->upper_cells)
      return 2ULL * share->upper_cells;
   if (share->cells * 8ULL >= share->content.blocks)
      return share->cells;
   return share_links(share) > n_nodes / 16 ? n_nodes : share->heads;
}

static UInt count_periods(const Share* share)
{
   UInt count = 0;
   for (UInt period = 0; period < BIRTH_PERIODS; period++)
      count += share->born[period] > 0;
   return count;
}

Bool share_is_only_the_top(const Share* spine, const Share* rest)
{
   return spine && rest && node_size(spine) == node_size(rest) &&
          share_links(spine) * 20ULL < share_links(rest) && count_periods(spine) <= 2;
}
