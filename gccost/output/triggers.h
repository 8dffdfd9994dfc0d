// SPDX-License-Identifier: GPL-2.0-or-later
// Dumps, zeroes and toggles counting at functions, and dumps every so many blocks.
// As in Callgrind, only a function's outermost activation counts.
#ifndef GCCOST_TRIGGERS_H
#define GCCOST_TRIGGERS_H

#include "base/support.h"

void triggers_init(void);

// Dumps for each --dump-after function that is still running.
void triggers_leave_open_functions(void);

// As in Callgrind, switching it off counts as leaving those functions.
void triggers_set_instrumentation(Bool is_on);

// Names each pattern that has matched no function that ran.
void triggers_report_unmatched(void);

#endif
