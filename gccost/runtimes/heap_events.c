// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/heap_events.h"

const HeapListener* heap_listener;
const HeapControl* heap_control;
