// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/events.h"

#include "runtimes/heap_events.h"

const HeapListener* heap_listener;
const HeapControl* heap_control;
const ForeignListener* foreign_listener;
const ForeignControl* foreign_control;
