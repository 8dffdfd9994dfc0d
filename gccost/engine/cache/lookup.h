// SPDX-License-Identifier: GPL-2.0-or-later
// The snippet that looks a line up in a first-level cache, and the time with which it stamps it.
//
// A run begins by setting the snippets' clock to the number of instructions before it. The clock
// then moves only as far as keeps each cache's lines in order, and so stays short of the next run.
#ifndef GCCOST_LOOKUP_H
#define GCCOST_LOOKUP_H

#include "engine/cache/first_level.h"
#include "engine/translate/snippet.h"

typedef enum { LOOKUP_FETCH, LOOKUP_DATA, N_LOOKUP_KINDS } LookupKind;

void lookup_begin_run(UInt n_instructions);

// Adds a step, if one is needed, so that the next stamp is later than the last of its kind.
void lookup_advance_clock(LookupKind kind);

// Adds the steps for `size` bytes at `address`, whose base is the input or zero. Unless the bytes
// are all in one line whose hint is right, they make the call, which must simulate the access.
void lookup_line(const FirstLevel* cache, Sum address, UWord size, RareCall call);

#endif
