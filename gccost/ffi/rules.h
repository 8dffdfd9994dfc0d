// SPDX-License-Identifier: GPL-2.0-or-later
// The rules that hold for any runtime's C code.
#ifndef GCCOST_FFI_RULES_H
#define GCCOST_FFI_RULES_H

#include "runtimes/ffi_rule.h"

// The details of each. fates.c finds leaks, allocator.c double frees, use_after_free.c
// what its name says, and reach.c leaked roots.
enum { LEAK_FINALISER_MISSES, LEAK_OUTER_FREED, LEAK_BARE_POINTER, LEAK_NO_FINALISER, LEAK_LOST };
enum { FREED_AGAIN };
enum { FREED_READS, FREED_WRITES, FREED_IF_COLLECTED };
enum { ROOT_IN_CYCLE, ROOT_IN_FREED_BLOCK, ROOT_UNREACHABLE };

extern const FfiRule leak_rule, double_free_rule, root_leak_rule, use_after_free_rule;

// Ends with NULL.
extern const FfiRule* const common_ffi_rules[];

#endif
