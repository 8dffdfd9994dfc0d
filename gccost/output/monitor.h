// SPDX-License-Identifier: GPL-2.0-or-later
// The monitor commands that vgdb sends.
#ifndef GCCOST_MONITOR_H
#define GCCOST_MONITOR_H

#include "base/support.h"

// Returns False if the command is not the tool's.
Bool monitor_run(ThreadId tid, const HChar* command);

void monitor_init(void);

#endif
