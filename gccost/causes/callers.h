// SPDX-License-Identifier: GPL-2.0-or-later
// Spreads caused cost over calling contexts, and so into the profile's call graph.
//
// A site's total is exact. How it divides among its callers is exact for work charged directly,
// and otherwise follows a sample of its allocations.
#ifndef GCCOST_CALLERS_H
#define GCCOST_CALLERS_H

#include "heap/sites.h"

void callers_init(void);

// Keeps the samples.
void callers_zero(void);

void callers_add_sample(Culprit culprit, ULong words, Bool reached_major_heap);
void callers_add_direct(Culprit culprit, Work work);

// Brings the engine's caused costs up to date. `shared` gives a site's work less the direct.
void callers_publish(Work (*shared)(UInt site));

#endif
