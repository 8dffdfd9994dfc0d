// SPDX-License-Identifier: GPL-2.0-or-later
// The records of allocation sites, reasons and the heap's history.
#ifndef GCCOST_CAUSES_REPORT_H
#define GCCOST_CAUSES_REPORT_H

#include "base/stream.h"
#include "output/results.h"

void heap_records_write(Stream* out, const Results* results);

#endif
