// SPDX-License-Identifier: GPL-2.0-or-later
// Divides each site's figures among its call paths, and so puts caused cost in the call graph.
//
// The parts add up to the site's totals. They are exact for work that was charged directly, and
// otherwise follow the samples (heap/paths.h).
#ifndef GCCOST_CALLERS_H
#define GCCOST_CALLERS_H

#include "causes/causes.h"
#include "heap/paths.h"

// Instructions, and then words.
typedef enum {
   FIGURE_CAUSED,
   FIGURE_ALLOCATED,
   FIGURE_PROMOTED,
   FIGURE_MAJOR,
   FIGURE_LIVE_AT_PEAK,
   FIGURE_LIVE_AT_EXIT,
   N_FIGURES
} Figure;

typedef struct {
   const Path* path;
   ULong of[N_FIGURES];
} PathTotals;

// Appends a PathTotals for each of the site's paths that has any figure, and brings the engine's
// caused costs up to date.
void callers_divide(const SiteTotals* totals, XArray* paths);

#endif
