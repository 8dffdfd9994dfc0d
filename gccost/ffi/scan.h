// SPDX-License-Identifier: GPL-2.0-or-later
// Which of C's memory a search reads (search.h), and how it does so safely.
#ifndef GCCOST_FFI_SCAN_H
#define GCCOST_FFI_SCAN_H

#include "ffi/block.h"

// Globals, thread-locals, and the mappings that count as globals (mappings.h).
void scan_variables(void);

void scan_block(const Block* block);

#endif
