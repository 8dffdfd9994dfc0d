// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/search.h"

#include "ffi/mappings.h"

Search search;

void search_begin(XArray* sorted_blocks)
{
   search = (Search){array_begin(sorted_blocks), VG_(sizeXA)(sorted_blocks), mappings_pieces(),
                     .unscanned = NEW_ARRAY(Block*), .doubtful = NEW_ARRAY(Block*)};
}

void search_end(void)
{
   VG_(deleteXA)(search.pieces);
   VG_(deleteXA)(search.unscanned);
   VG_(deleteXA)(search.doubtful);
}
