// SPDX-License-Identifier: GPL-2.0-or-later
// Callgrind's options. docs/controls.md has a table of them all.
#ifndef GCCOST_CALLGRIND_OPTIONS_H
#define GCCOST_CALLGRIND_OPTIONS_H

#include "base/support.h"

enum { DUMPS_BEFORE = 1, ZEROES_BEFORE = 2, DUMPS_AFTER = 4, TOGGLES = 8 };

typedef struct {
   const HChar* pattern; // of function names, with * and ?
   UInt action;
} Trigger;

typedef struct {
   const HChar *name, *symbol;
   ULong nanoseconds;
} TimeUnit;

typedef struct {
   Bool instr_atstart, collect_atstart;
   XArray* triggers; // Trigger; NULL if there are none
   Long dump_every_bb;
   Bool dump_instr, dump_line, compress_strings, compress_pos, separate_threads;
   const TimeUnit* systime; // NULL unless system calls are columns
} CallgrindOptions;

extern CallgrindOptions callgrind_options;

// Returns False if the option is not Callgrind's. Exits if gccost cannot do what it asks.
Bool callgrind_parse_option(const HChar* argument);

void callgrind_print_usage(void);

#endif
