// SPDX-License-Identifier: GPL-2.0-or-later
// The code that feeds the instruction cache. A block checks each of its lines once.
#ifndef GCCOST_FETCHES_H
#define GCCOST_FETCHES_H

#include "engine/costs/code.h"

#include "libvex_ir.h"

// `previous` is the instruction before it in the block, or NULL.
void fetches_emit(IRSB* block, Instruction* instruction, const Instruction* previous);

#endif
