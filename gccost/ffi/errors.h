// SPDX-License-Identifier: GPL-2.0-or-later
// Broken rules. They go through Valgrind's error manager, so its suppressions, --error-exitcode and
// --xml apply. Repeats at one place are folded.
#ifndef GCCOST_ERRORS_H
#define GCCOST_ERRORS_H

#include "ffi/places.h"
#include "runtimes/stub_events.h"

typedef struct Breach {
   struct Breach* next_in_table;
   UWord key;
   Fault fault;
   const HChar* detail;
   const Place* place;
   const Place* second; // where a block was freed again
   Function* function;  // the one to change
   ULong count, bytes;
   Bool is_warning, is_announced, is_suppressed;
} Breach;

// Before options are parsed.
void errors_register(void);

// Says nothing yet, so that all at one place can be counted first.
Breach* errors_count(Fault fault, const Place* place, const HChar* detail, const Function* function,
                     ULong bytes);
void errors_announce(void);

// These two announce at once, since the program may be about to crash.
void errors_report(Fault fault, const Place* place, const HChar* detail);
void errors_report_double_free(const Place* first, const Place* second);

// Sets the counts of one kind to 0, before they are counted again; of every kind for N_FAULTS.
void errors_zero(Fault fault);

// A new array of const Breach*: those that have a count and are not suppressed.
XArray* errors_found(void);

const HChar* fault_name(Fault fault);

#endif
