// SPDX-License-Identifier: GPL-2.0-or-later
// Writes a profile in the Callgrind format, in the shape that all of its readers accept.
// docs/format.md gives the reasons for that shape.
#ifndef GCCOST_CALLGRIND_WRITER_H
#define GCCOST_CALLGRIND_WRITER_H

#include "callgrind-compat/columns.h"
#include "engine/costs/snapshot.h"

typedef struct {
   const Snapshot* costs;
   Columns columns;
   UInt part;       // the number of the dump, from 1
   ThreadId thread; // VG_INVALID_THREADID unless threads are kept apart
   const HChar* trigger;
} CallgrindFile;

// A file is these three in turn. Comment lines may go between them.
void callgrind_write_start(Stream* out);
void callgrind_write_costs(Stream* out, const CallgrindFile* file);
void callgrind_write_end(Stream* out, const CallgrindFile* file);

#endif
