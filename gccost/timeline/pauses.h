// SPDX-License-Identifier: GPL-2.0-or-later
// Finds pauses in the changes of role, so it works for any runtime.
//
// A pause lasts from a thread's entering the collector until it is back in the program. Its phases
// cut it into spans: minor, major, compaction or other. Phases that serve any of these, such as
// `entry`, belong to the span that they are in. A visit with no span in it is no pause, and
// nor is background work. A signal handler that interrupts a pause does not end it.
#ifndef GCCOST_PAUSES_H
#define GCCOST_PAUSES_H

#include "timeline/history.h"

void pauses_init(void);

// Gives a reason to the running thread's latest spans of this kind.
void pauses_explain(Collection kind, Reason reason);

// All pauses since the last zeroing. One that is going on is cut in two.
const History* pauses_gather(void);
void pauses_zero(void);

// The instructions that have been counted in a phase. Zeroing leaves this alone.
ULong pauses_instructions_in(Role phase);

#endif
