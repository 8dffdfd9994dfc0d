// SPDX-License-Identifier: GPL-2.0-or-later
// The records of pauses and of system calls.
#ifndef GCCOST_TIMELINE_REPORT_H
#define GCCOST_TIMELINE_REPORT_H

#include "base/stream.h"
#include "output/results.h"

void time_records_write(Stream* out, const Results* results);

#endif
