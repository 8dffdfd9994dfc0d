// SPDX-License-Identifier: GPL-2.0-or-later
#include "runtimes/events.h"

const ForeignListener* foreign_listener;
void (*foreign_flush)(void);
