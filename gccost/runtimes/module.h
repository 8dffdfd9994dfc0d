// SPDX-License-Identifier: GPL-2.0-or-later
// A runtime module is the code for one runtime: what its description (*.runtime) cannot say.
// main.c has the table. Most runtimes need only a description.
#ifndef GCCOST_MODULE_H
#define GCCOST_MODULE_H

#include "arch/platform.h"
#include "engine/symbols/naming.h"
#include "runtimes/ffi_rule.h"

// What a module can report. The profile lists these, so that a reader can tell "off in this run"
// from "not for this runtime".
typedef enum {
   MEASURES_SITES,     // heap_events.h
   MEASURES_REASONS,   // the part of it that tells why each collection ran
   MEASURES_STUBS,     // stub_events.h: calls, objects and their fates
   MEASURES_STUB_HEAP, // the rest of it: declarations, copies, roots and finalisers
   N_MEASURES
} Measure;

struct Runtime; // described/runtime.h

typedef struct {
   const HChar* name; // of its descriptions, in lower case
   Bool can_measure[N_MEASURES];
   const HChar* only_on; // the one architecture where it can measure those, or NULL for all

   // Called as `runtime`, the binary with the collector, is loaded. `version` may be NULL. Only one
   // module in a program is attached, since the analyses follow one heap. May be NULL.
   void (*attach)(Binary* runtime, const HChar* version);

   // Called for each measured runtime, if sites are wanted. It may go on to follow the heap with
   // survivors/survivors.h, which gives way to a module that is attached. May be NULL.
   void (*offer_sites)(struct Runtime* runtime);
   Bool counts_others_as_foreign; // their collectors are set aside, rather than added to its own

   // Called for each measured runtime whose description finds no way to count. May be NULL.
   void (*count_collections)(struct Runtime* runtime);

   // Called before `attach`, to correct what the description has made of the runtime: its version,
   // and whether it is measured. The module is then attached even if symbols are missing. May be
   // NULL.
   void (*identify)(struct Runtime* runtime);

   // May be NULL. Unless no C function could have such a name, it is used only in a program where
   // the runtime has been recognised.
   NameDecoder decode_name;
   Bool has_unmistakable_names;

   const FfiRule* const* ffi_rules; // ends with NULL, or is NULL
} RuntimeModule;

static inline Bool module_is_ported(const RuntimeModule* module)
{
   return !module->only_on || text_equals(module->only_on, ARCHITECTURE);
}

#endif
