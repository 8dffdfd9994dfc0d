// SPDX-License-Identifier: GPL-2.0-or-later
// Reads `struct _gc_runtime_state`, to tell which generation gc_collect_main is about to choose.
// The choice is inlined there, so no call shows it.
#ifndef GCCOST_CPYTHON_GC_STATE_H
#define GCCOST_CPYTHON_GC_STATE_H

#include "base/support.h"

enum { NO_GENERATION = -1, OLDEST_GENERATION = 2, PERMANENT_GENERATION = 3 };

enum { LIST_FLAGS = 3 }; // the low bits of a link

typedef struct GcLayout GcLayout;

// NULL for a version, perhaps NULL itself, whose layout is not known.
const GcLayout* gc_state_layout(const HChar* version);

Addr gc_state_interpreter(Addr thread_state);

// The offset of `gc.generations` in an interpreter that is not collecting, or 0. It varies with the
// build and the patch release, so it is found by its shape.
UWord gc_state_find_generations(Addr interpreter);

// The head of a generation's list. The permanent one has what gc.freeze() has set aside.
Addr gc_state_list(Addr generations, UInt generation);

// Whether the counts would bring on a collection of that generation, if the program did not ask.
Bool gc_state_is_due(Addr generations, UInt generation);

typedef struct {
   Int generation;          // or NO_GENERATION, if the call will do nothing
   Long oldest_count_after; // differs for each generation, so it shows whether the forecast held
} GcForecast;

// `asked` is gc_collect_main's argument. Returns False if the state cannot be read.
Bool gc_state_forecast(const GcLayout* layout, Addr generations, Int asked, GcForecast* forecast);

// Collections of generation 1 since the last of generation 2.
Long gc_state_oldest_count(Addr generations);

#endif
