// SPDX-License-Identifier: GPL-2.0-or-later
// Follows each object through MLton's three collectors. A minor one copies the nursery. A major one
// copies the whole heap, or else marks it and slides it down; the nursery may then be part of it.
#ifndef GCCOST_MLTON_HEAP_EVENTS_H
#define GCCOST_MLTON_HEAP_EVENTS_H

#include "runtimes/described/runtime.h"

void mlton_offer_sites(Runtime* runtime);

#endif
