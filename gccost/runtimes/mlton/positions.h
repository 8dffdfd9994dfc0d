// SPDX-License-Identifier: GPL-2.0-or-later
// Where native ML functions are defined. A program has that only if it was built with -profile, or
// with Exn.keepHistory: as texts like "Tree.build tree.sml 3.5". A function's label, build_0, has
// the last part of such a name.
#ifndef GCCOST_MLTON_POSITIONS_H
#define GCCOST_MLTON_POSITIONS_H

#include "engine/symbols/function.h"

// Leaves the position alone unless exactly one function of the source has that name.
void mlton_find_position(Function* function);

#endif
