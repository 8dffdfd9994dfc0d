// SPDX-License-Identifier: GPL-2.0-or-later
// The columns of a profile. Only what has been measured gets one.
#ifndef GCCOST_CALLGRIND_COLUMNS_H
#define GCCOST_CALLGRIND_COLUMNS_H

#include "base/stream.h"
#include "engine/costs/cost.h"

// A bit for each kind of measurement that the file has.
typedef UInt Columns;

Columns columns_for(Bool knows_collector, Bool has_caused_cost);

// The lines `event:` and `events:`.
void columns_write_names(Stream* out, Columns columns);

// The rest of a line: a number for each column.
void columns_write_cost(Stream* out, Columns columns, const Cost* cost);

#endif
