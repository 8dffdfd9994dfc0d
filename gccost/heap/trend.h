// SPDX-License-Identifier: GPL-2.0-or-later
// Each site's live words over the whole of the process's work (work.h), whatever the dumps.
// It keeps the most that any walk saw in each of up to 128 periods, which lengthen as the run does.
#ifndef GCCOST_HEAP_TREND_H
#define GCCOST_HEAP_TREND_H

#include "heap/census.h"

// A census that found what was live.
void trend_add(const Census* census);

// In a forked child.
void trend_forget(void);

// The most in each of `n_parts` equal parts of the work so far; -1 where no walk fell.
void trend_of(UInt site, Long* words, UInt n_parts);

// At the latest walk.
ULong trend_latest(UInt site);

#endif
