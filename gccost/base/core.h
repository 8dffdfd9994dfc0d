// SPDX-License-Identifier: GPL-2.0-or-later
// The parts of Valgrind's core that its installed headers omit, or that differ between versions.
#ifndef GCCOST_CORE_H
#define GCCOST_CORE_H

#include "base/support.h"

// Makes fair scheduling the default. Call it before options are parsed.
void core_prefer_fair_scheduling(void);

Bool core_traces_children(void);

// The path of the `valgrind` program that started this one.
const HChar* core_launcher(void);

const HChar* core_error_text(UWord error_number);

// Reads exactly `size` bytes at `offset`.
Bool core_read_at(Int fd, void* buffer, SizeT size, ULong offset);

// Zeroed memory that takes no space until it is written.
void* core_map_zeroed(SizeT size);
// The same for memory that is used densely and at random. Huge pages spare it misses in the TLB.
// It is never unmapped.
void* core_map_dense(SizeT size);

// Zeroed memory that is all about to be written, and later unmapped. Huge pages spare it faults.
void* core_map_large(SizeT size);

void core_unmap(void* start, SizeT size);

#endif
