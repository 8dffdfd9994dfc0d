// SPDX-License-Identifier: GPL-2.0-or-later
// Shares each collection's cost among the containers that it examines, which are those of its own
// generation and the younger ones.
#ifndef GCCOST_CPYTHON_HEAP_EVENTS_H
#define GCCOST_CPYTHON_HEAP_EVENTS_H

#include "runtimes/described/runtime.h"

void python_offer_sites(Runtime* runtime);

#endif
