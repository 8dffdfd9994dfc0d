// SPDX-License-Identifier: GPL-2.0-or-later
// The machine code of the block that is being translated, as two paths. The usual one takes no
// jump. What is seldom run goes after it, in the rare one. A *detour* is a conditional jump to the
// rare path, the code there, and a jump back.
#ifndef GCCOST_ARCH_AMD64_PATHS_H
#define GCCOST_ARCH_AMD64_PATHS_H

#include "arch/amd64/assembler.h"

extern Code usual_path, rare_path;

void paths_begin_block(void);

// Call it before each of VEX's instructions is placed.
void paths_check_room(void);

// The bytes in the usual path so far.
UInt paths_usual_size(void);

// Between these two, the rare path gets the detour's code, and the usual one the code that it
// skips.
void paths_begin_detour(Condition condition);
void paths_end_detour(void);

// Writes the finished code, and returns its size.
UInt paths_join(UChar* code, UInt room);

#endif
