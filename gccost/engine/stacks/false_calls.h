// SPDX-License-Identifier: GPL-2.0-or-later
// On arm64, VEX ends a block with Ijk_Call at a plain jump too. This corrects that before any
// instrumenter sees the block, or every tail call would open a frame that never returns.
#ifndef GCCOST_FALSE_CALLS_H
#define GCCOST_FALSE_CALLS_H

void false_calls_init(void);

#endif
