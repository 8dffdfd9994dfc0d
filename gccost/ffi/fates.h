// SPDX-License-Identifier: GPL-2.0-or-later
// Decides what has become of each object, and reports leaks.
//
// A block is live if the runtime's real roots lead to it, or C's globals, stacks or thread-locals
// do. It awaits the collector if only something with a finaliser still to run does. Otherwise, if
// it has crossed, it has leaked. Dead managed memory keeps nothing alive, and nor do the runtime's
// tables of roots: a root in a C block counts only while that block can be reached.
#ifndef GCCOST_FATES_H
#define GCCOST_FATES_H

#include "engine/support.h"

// Sets the fates in an array of StubTotals. Returns False, and leaves it, if they cannot be known.
Bool fates_decide(XArray* stubs);

#endif
