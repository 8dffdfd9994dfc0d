// SPDX-License-Identifier: GPL-2.0-or-later
// The engine counts instructions, cache misses and calls by role. It knows no runtime: others give
// edges their roles and hooks (edge.h).
#ifndef GCCOST_ENGINE_H
#define GCCOST_ENGINE_H

#include "engine/cache/hierarchy.h"

// Before options are parsed.
void engine_set_defaults(void);

// After. `caches` is NULL to simulate none. `prefers_ir` is for translate/snippet.h.
void engine_init(const CacheShape caches[N_CACHES], Bool prefers_ir);

Bool engine_simulates_caches(void);

// How many events, from the first, are measured.
UInt engine_event_count(void);

#endif
