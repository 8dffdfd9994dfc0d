// SPDX-License-Identifier: GPL-2.0-or-later
// A mark for each block, in a bitmap of the tool's own.
#ifndef GCCOST_OCAML_MARKS_H
#define GCCOST_OCAML_MARKS_H

#include "base/support.h"

void ocaml_marks_begin(void);
void ocaml_marks_end(void);

// Returns whether the block was not marked before.
Bool ocaml_set_mark(Addr header_address);
Bool ocaml_is_reachable(Addr header_address);

// Likewise for a whole page of fields. These marks are apart from those of blocks.
Bool ocaml_set_page_mark(Addr page);

#endif
