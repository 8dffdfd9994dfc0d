// SPDX-License-Identifier: GPL-2.0-or-later
// Code that only ever jumps, with a stack of its own that the engine cannot read.
//
// One function, the driver, jumps into it. Whatever the jumps reach is shown as called by the
// driver, and has the only frame above the driver's until it jumps on. Its calls are as usual.
#ifndef GCCOST_FLAT_H
#define GCCOST_FLAT_H

#include "engine/stacks/transfer.h"

// An observer gives these to the driver, and they spread to the functions that it reaches.
extern const JumpHelpers flat_jumps;

#endif
