// SPDX-License-Identifier: GPL-2.0-or-later
// The tool's command line.
#ifndef GCCOST_OPTIONS_H
#define GCCOST_OPTIONS_H

#include "engine/cache/hierarchy.h"
#include "engine/costs/role.h"

typedef struct {
   const HChar* symbol;
   Role phase;
} GcFunctionOption;

typedef struct {
   const HChar* out_file;
   Bool cache_sim, alloc_sites, ffi_audit;
   CacheShape caches[N_CACHES]; // of size 0 unless given
   XArray* gc_functions;        // GcFunctionOption
   const HChar *lineage, *list_file, *template, *program_name;
   Long keeper, inherited_log;
   Bool follows_exec, check_only, lists_ids, only_ir;
} Options;

extern Options options;

// Registers the options with Valgrind, which then parses them.
void options_register(void);

#endif
