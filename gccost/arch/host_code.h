// SPDX-License-Identifier: GPL-2.0-or-later
// Puts snippets straight into the machine code of a translation, where the architecture can.
#ifndef GCCOST_ARCH_HOST_CODE_H
#define GCCOST_ARCH_HOST_CODE_H

#include "arch/steps.h"

#include "libvex.h"

// Call it before the program starts. Returns False if snippets must go through IR instead.
Bool host_code_turn_on(TickPlace ticks);

// Call it as a signal is delivered, which may be from the middle of a translation.
void host_code_before_signal(void);

// `input` is an atom, or NULL.
void host_code_add(IRSB* block, IRExpr* input, const Snippet* snippet);

typedef VexTranslateResult Translator(VexTranslateArgs* arguments);

// Has VEX's `translate` translate a block, and puts its snippets in.
VexTranslateResult host_code_translate(Translator* translate, VexTranslateArgs* arguments);

#endif
