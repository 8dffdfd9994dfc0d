// SPDX-License-Identifier: GPL-2.0-or-later
// The runtimes that have been recognised in the program (recognition.h).
//
// A program may hold several collectors. One of them is the program's own: it gives the profile its
// name and its counts of collections. The GC's cost is that of all that are not set aside.
#ifndef GCCOST_RUNTIME_H
#define GCCOST_RUNTIME_H

#include "engine/symbols/binary.h"
#include "runtimes/described/description.h"
#include "runtimes/module.h"

typedef struct Runtime {
   const Description* description;
   const HChar *version, *mode; // NULL if unknown
   Binary* binary;
   const RuntimeModule* module;     // NULL if it has only a description
   Bool is_measured;                // if not, it is stripped, or its module could not be attached
   Bool is_attached;                // its module's code is running
   Bool is_set_aside;               // its collector is counted, but opens no phases
   Bool has_collected;              // or at least entered its collector
   const HChar* missing;            // the symbol for want of which its module will not measure it
   struct Tallies* tallies;         // owned by collections.c
   struct Generations* generations; // owned by generations.c
} Runtime;

// `modules` ends with NULL.
void runtimes_init(const RuntimeModule* const* modules);
void runtimes_add(Runtime* runtime);

// The module with the same name, or NULL.
const RuntimeModule* runtime_module_for(const Description* description);

// `runtime` may be NULL.
Bool runtime_can_measure(const Runtime* runtime, Measure measure);

// Its sites cannot be measured, which matters if it is the program's own. The reason must stay
// valid.
void runtime_decline_sites(const Runtime* runtime, const HChar* why);

// The program's own runtime, as far as is known by now, or NULL.
const Runtime* runtime_found(void);

// Runtime*, in the order that they were loaded.
const XArray* runtimes_all(void);

void runtime_note_collecting(Runtime* runtime);

// A NameDecoder that tries each module's.
HChar* runtime_decode_name(const HChar* symbol);

#endif
