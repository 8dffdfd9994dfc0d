// SPDX-License-Identifier: GPL-2.0-or-later
// What has entered the major heap since the last walk, and how much of that is likely to stay.
//
// A program that replaces the entries of a large Map promotes much and keeps little. So each site's
// entries are weighed by twice the share that it was last seen to keep, but by no less than a
// quarter. A site that has not been seen yet may keep it all. C memory counts as one more site.
#ifndef GCCOST_HEAP_INFLOW_H
#define GCCOST_HEAP_INFLOW_H

#include "heap/census.h"

typedef struct {
   ULong bytes, weighed_bytes;
} Inflow;

extern Inflow inflow;

void inflow_init(void);

void inflow_add_words(UInt site, ULong words);

// A block has come to own this much more.
void inflow_add_c_bytes(ULong bytes);

// Starts again from a census that found what was live.
void inflow_restart(const Census* census);

#endif
