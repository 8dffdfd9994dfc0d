// SPDX-License-Identifier: GPL-2.0-or-later
// What the Callgrind format has no place for, as JSON in comment lines. docs/format.md lists them.
#ifndef GCCOST_RECORDS_H
#define GCCOST_RECORDS_H

#include "output/results.h"
#include "output/stream.h"

// Goes in the header, so that a reader can refuse a format before it meets anything else.
void records_write_format(Stream* out);

void records_write(Stream* out, const Results* results);

#endif
