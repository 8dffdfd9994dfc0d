// SPDX-License-Identifier: GPL-2.0-or-later
// Where a site belongs in the call graph, for a runtime that makes its sites while the code that
// allocated is not running: as that is translated, or as the nursery is collected.
#ifndef GCCOST_SURVIVORS_SITE_CALLERS_H
#define GCCOST_SURVIVORS_SITE_CALLERS_H

#include "heap/sites.h"

// The runtime keeps here the first context in which it saw the function. It is NULL until then.
// The pointer lasts until the next call.
const Context** first_context_of(const Function* function);

// Its site, "(the stack)", has all the stacks that the runtime keeps in its heap.
Spot* spot_of_stacks(void);

#endif
