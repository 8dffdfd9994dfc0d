// SPDX-License-Identifier: GPL-2.0-or-later
// How much the engine has recorded, for --stats=yes and for callgrind_control.
#ifndef GCCOST_ENGINE_STATISTICS_H
#define GCCOST_ENGINE_STATISTICS_H

#include "base/support.h"

typedef struct {
   ULong functions, runs, spots, edges, hooked_edges;
   ULong executed_runs, calls; // since the last zeroing
} Statistics;

Statistics statistics_gather(void);
void statistics_print(void);

#endif
