// SPDX-License-Identifier: GPL-2.0-or-later
// Has VEX translate a block again, with other settings, once the tool has seen what is in it. The
// linker sends the core's translations through attempts.c (--wrap).
//
// To give an attempt up is to return an empty block, which VEX finishes with, and which never runs.
#ifndef GCCOST_ATTEMPTS_H
#define GCCOST_ATTEMPTS_H

#include "base/support.h"

#include "libvex_ir.h"

// Gives up, and asks for no more than the block's first `n_instructions`.
IRSB* attempt_shorter_block(const IRSB* block, UInt n_instructions);

// VEX leaves out of a block the writes to registers that only a hook would see. Returns NULL if
// this block has them all. Otherwise gives up, and asks for them.
IRSB* attempt_with_all_registers(const IRSB* block);

#endif
