// SPDX-License-Identifier: GPL-2.0-or-later
// What generated code calls when its look-up (lookup.h) has not found a line. Each helper simulates
// the access, and counts any miss. It takes the access's address, a PackedAccess and the time.
#ifndef GCCOST_MISS_HELPERS_H
#define GCCOST_MISS_HELPERS_H

#include "arch/steps.h"
#include "engine/translate/instrument.h"

typedef struct {
   SnippetHelper* data;
   SnippetHelper* fetch_in_line; // for an instruction that lies within one line
   // For one that lies across two. Each line has its own look-up, and the first of them to fail
   // does what is left.
   SnippetHelper *fetch_from_first_line, *fetch_from_second_line;
} MissHelpers;

// The best for the caches' shapes and for this processor.
extern MissHelpers miss_helpers;

// `is_portable` keeps to those that any processor can run.
void miss_helpers_choose(Bool is_portable);

// For any shapes, and any access.
SnippetHelper miss_helper_for_any_data;

// Puts in faster helpers, for those of the caches that have a usual shape. The host must have wide
// vectors (arch/vectors.h).
void miss_helpers_choose_usual(void);

ALWAYS_INLINE Event miss_of_access(PackedAccess packed)
{
   return EVENT_D1MR + access_is_write(packed);
}

#endif
