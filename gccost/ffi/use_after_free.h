// SPDX-License-Identifier: GPL-2.0-or-later
// A stub uses a C block that has crossed, after it was freed, or after a collection could have run
// the finaliser that frees it. Such blocks are marked in stub_watch.h.
#ifndef GCCOST_FFI_USE_AFTER_FREE_H
#define GCCOST_FFI_USE_AFTER_FREE_H

#include "ffi/blocks.h"

void use_after_free_init(void);

// The block has been kept as freed.
void use_after_free_watch(const Block* block);

// The allocator or the kernel has given this memory out again.
void use_after_free_forget(Range memory);

// These are as in StubListener, but that the allocator's own accesses must be left out.
void use_after_free_note_access(Addr address, Bool is_write, const Instruction* instruction);
Bool use_after_free_note_unheld(Range contents, const Edge* may_collect);
void use_after_free_end_unheld(void);

#endif
