// SPDX-License-Identifier: GPL-2.0-or-later
// What the Callgrind format has no place for, as JSON in comment lines. docs/format.md lists them.
#ifndef GCCOST_RECORDS_H
#define GCCOST_RECORDS_H

#include "base/stream.h"
#include "output/results.h"

// Goes in the header, so that a reader can refuse a format before it meets anything else.
void records_write_format(Stream* out);
// It comes next, so that a reader can find the files of a run from their first lines.
void records_write_process(Stream* out, Ending ending);

// Which piece of a run a file holds.
typedef struct {
   UInt number; // from 1
   Bool is_last;
   const HChar* trigger;
   ThreadId thread;    // VG_INVALID_THREADID unless threads are kept apart
   Bool is_shared;     // other threads have costs of their own
   Bool holds_process; // as well as costs, it has what belongs to no thread
} Dump;

void records_write(Stream* out, const Results* results, const Dump* dump);

// Prints "FAMILY ID" on standard output for each id that a record can hold. A test compares these
// with the ids that the gccost command knows.
void records_print_ids(void);

#endif
