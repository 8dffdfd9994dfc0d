// SPDX-License-Identifier: GPL-2.0-or-later
// Broken rules. They go through Valgrind's error manager, so its suppressions, --error-exitcode and
// --xml apply. A fault is all the breaches of one rule by one function, and is one error: a stub
// that lets zlib read a string without the runtime makes one mistake, however many loads zlib has.
#ifndef GCCOST_FFI_ERRORS_H
#define GCCOST_FFI_ERRORS_H

#include "ffi/places.h"
#include "heap/sites.h"
#include "runtimes/module.h"
#include "runtimes/stub_events.h"

// All the times that one rule was broken in one way at one line, on one path of calls.
typedef struct Breach {
   struct Breach* next_in_table;
   UWord key;
   const FfiRule* rule;
   const Label* detail;
   const Place* place;
   const Place* other; // as the rule's `other_place` says, or NULL
   Function* function; // the one to change
   struct Breach *first_of_fault, *next_of_fault;
   ULong count, bytes;
   Bool is_warning, is_announced, is_suppressed;
} Breach;

// The user's line that called the stub, or NULL.
static inline const Site* breach_caller(const Breach* breach)
{
   const Site* site = breach->place->caller ? spot_site(breach->place->caller) : NULL;
   return site && site->id != 0 ? site : NULL;
}

// Before options are parsed, since a suppression may name the rule of any module.
void errors_register(const RuntimeModule* const* modules);

// const FfiRule*: the common ones, and those of every module.
const XArray* errors_rules(void);

// Says nothing yet, so that all at one place can be counted first.
Breach* errors_count(Violation violation, const Function* function, ULong bytes);
void errors_announce(void);

// Announces at once, since the program may be about to crash.
void errors_report(Violation violation);

// Sets the counts of one rule to 0, before they are counted again; of every rule for NULL.
void errors_zero(const FfiRule* rule);

// A new array of const Breach*: those that have a count and are not suppressed.
XArray* errors_found(void);

#endif
