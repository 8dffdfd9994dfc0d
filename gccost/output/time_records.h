// SPDX-License-Identifier: GPL-2.0-or-later
// The records of pauses and of system calls.
#ifndef GCCOST_TIME_RECORDS_H
#define GCCOST_TIME_RECORDS_H

#include "output/results.h"
#include "output/stream.h"

void time_records_write(Stream* out, const Results* results);

#endif
