// SPDX-License-Identifier: GPL-2.0-or-later
// Tells what kind of block each is. Its tag says most of that. But an array looks like a record,
// and an ephemeron like any abstract block, so those are known by the primitive that a site calls.
#ifndef GCCOST_OCAML_KINDS_H
#define GCCOST_OCAML_KINDS_H

#include "heap/sites.h"
#include "runtimes/ocaml/abi/value.h"

void ocaml_kinds_init(void);

// `value` has the tag of a closure or a higher one, and can be read.
BlockKind ocaml_kind_of_special(Addr value, UWord header);

// Call it once the block is filled in, or else a boxed integer counts as a custom block.
ALWAYS_INLINE void ocaml_count_block(Site* site, Addr value, UWord header, Bool is_by_c,
                                     Route route)
{
   UInt tag = header_tag(header);
   BlockKind kind = is_by_c && tag == 0 && site->makes_arrays ? BLOCK_ARRAY : BLOCK_RECORD;
   if (tag >= CLOSURE_TAG)
      kind = tag == DOUBLE_TAG                               ? BLOCK_FLOAT
             : tag == ABSTRACT_TAG && site->makes_ephemerons ? BLOCK_EPHEMERON
                                                             : ocaml_kind_of_special(value, header);
   site->traits.made[route][kind].blocks++;
   site->traits.made[route][kind].words += header_words_with_header(header);
}

#endif
