// SPDX-License-Identifier: GPL-2.0-or-later
// How a snippet calls its helper without disturbing the registers that VEX has allocated. Each
// address is in a static variable, for assemble_call_through.
#ifndef GCCOST_ARCH_AMD64_TRAMPOLINES_H
#define GCCOST_ARCH_AMD64_TRAMPOLINES_H

#include "arch/steps.h"

// Calls helper(RAX, RDX, R11), and keeps every general register but RAX, RCX and RDX.
const void* trampoline_to(SnippetHelper* helper);

// These go round that, in a block that uses vector registers.
extern const Addr trampoline_save_vectors, trampoline_restore_vectors;

#endif
