// SPDX-License-Identifier: GPL-2.0-or-later
// A rule of a foreign interface. ffi/rules.c has those that hold for every runtime, and a module
// lists its own (module.h). Each is a kind of Valgrind error, which can be suppressed.
#ifndef GCCOST_FFI_RULE_H
#define GCCOST_FFI_RULE_H

#include "base/label.h"

typedef struct {
   const HChar* kind;    // in errors, suppressions and the profile, such as "stale-value"
   const Label* details; // the ways to break it; the last has no id
   // A new string that completes "FUNCTION ...". `detail` is one label's text.
   HChar* (*describe)(const HChar* detail, ULong count, ULong bytes);
   // These may be NULL.
   void (*init)(void);       // starts watching for it, where the module can read its heap
   Bool (*is_warning)(void); // rather than an error, in this program
   const HChar* other_place; // what happened at a violation's other place, before "at ..."
} FfiRule;

#endif
