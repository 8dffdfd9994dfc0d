// SPDX-License-Identifier: GPL-2.0-or-later
// Decides what has become of each object, and reports leaks.
#ifndef GCCOST_FATES_H
#define GCCOST_FATES_H

#include "base/support.h"

// Sets the fates in an array of StubTotals. Returns False, and leaves it, if they cannot be known.
Bool fates_decide(XArray* stubs, Bool is_at_end);

#endif
