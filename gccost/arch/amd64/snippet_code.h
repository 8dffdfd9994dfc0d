// SPDX-License-Identifier: GPL-2.0-or-later
// A snippet as machine code. It uses only RAX, RCX, RDX and R11, which VEX does not allocate, and
// in which it keeps nothing from one statement to the next.
#ifndef GCCOST_ARCH_AMD64_SNIPPET_CODE_H
#define GCCOST_ARCH_AMD64_SNIPPET_CODE_H

#include "arch/amd64/assembler.h"
#include "arch/steps.h"

// SLOT_CLOCK's register, which must keep its value until the block's last snippet.
#define CLOCK_REGISTER R11

// A register's value plus an offset. A constant has NO_BASE.
typedef struct {
   HostRegister base;
   Long offset;
} SnippetInput;

// Adds it to the paths (paths.h).
void snippet_code_place(const Snippet* snippet, SnippetInput input, Bool keeps_vectors);

#endif
