// SPDX-License-Identifier: GPL-2.0-or-later
// The records of allocation sites, reasons and the heap's history.
#ifndef GCCOST_HEAP_RECORDS_H
#define GCCOST_HEAP_RECORDS_H

#include "output/results.h"
#include "output/stream.h"

void heap_records_write(Stream* out, const Results* results);

#endif
