// SPDX-License-Identifier: GPL-2.0-or-later
// Makes the program's calls and returns the host's too, so that the processor predicts each return.
//
// Valgrind looks up where a return leads, in a table that is seldom in the host's cache, and then
// jumps there. Here a call leaves the address of a *landing* in a small table, by the program's
// stack pointer, and a return goes there. The landing checks that it was the one meant, and is then
// a jump like any other, which the core chains. If it was not, Valgrind's look-up takes over.
#ifndef GCCOST_ARCH_AMD64_RETURNS_H
#define GCCOST_ARCH_AMD64_RETURNS_H

#include "arch/amd64/assembler.h"

#include "libvex.h"

void returns_init(void);

// Goes just before the jump that ends a block with a call.
void returns_place_call(const VexTranslateArgs* translation);

// Ends a block with a return to the address that `target` holds.
void returns_place_return(Code* code, HostRegister target);

#endif
