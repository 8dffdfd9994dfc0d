// SPDX-License-Identifier: GPL-2.0-or-later
// Follows each object through GHC's copying collector. An object is young, and has no record, until
// it has left generation 0. That usually takes two copies.
#ifndef GCCOST_GHC_HEAP_EVENTS_H
#define GCCOST_GHC_HEAP_EVENTS_H

#include "runtimes/described/runtime.h"

void ghc_offer_sites(Runtime* runtime);

#endif
